package dev.retcon.init;

import dev.retcon.engine.text.Names;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the field that says when a plain record's change happened. */
final class TimeChoice {
    private static final String UNREADABLE_ADVICE =
            "Remove any row that is no record, such as a total, or give the times' pattern with --time-format, such as 'dd/MM/yyyy HH:mm'.";

    private TimeChoice() {}

    /**
     * Null where the files are full exports without a time.
     *
     * @throws OpenQuestion if the samples do not show it
     */
    static @Nullable FieldSample of(Sample sample, List<String> given) {
        for (String name : sample.isFieldHistory() ? List.of(FieldHistory.TIME) : given) {
            Optional<FieldSample> field = sample.find(name);
            if (field.isPresent()) {
                return checked(field.get(), sample);
            }
        }
        if (given.contains(GivenAnswers.NO_TIME)) {
            return null;
        }
        List<FieldSample> likeliest = likeliest(sample);
        if (likeliest.size() == 1 && (likeliest.get(0).has(NameHint.CHANGE_TIME) || isPlausible(likeliest.get(0)))) {
            return likeliest.get(0);
        }
        List<FieldSample> candidates = candidates(sample);
        boolean unreadable = candidates.isEmpty();
        if (unreadable) {
            // A time that many rows lack, or that cannot be read, must not turn changes into a full export.
            candidates = sample.fields().stream()
                    .filter(field -> field.has(NameHint.CHANGE_TIME) && !field.has(NameHint.SOME_ID))
                    .toList();
        }
        if (candidates.isEmpty()) {
            return null;
        }
        throw new OpenQuestion("Which field of " + sample.label() + " says when a change happened? The candidates are: "
                + OpenQuestion.listed(candidates) + ". Give --time FIELD, or --time " + GivenAnswers.NO_TIME
                + " if each file is a full export."
                + (unreadable ? " Not every row has a time there that can be read. " + UNREADABLE_ADVICE : ""));
    }

    /** The candidates whose names speak most for them. */
    static List<FieldSample> likeliest(Sample sample) {
        List<FieldSample> candidates = candidates(sample);
        List<Predicate<FieldSample>> ranks = List.of(
                field -> until(sample, field) != null,
                field -> Names.alike(field.name(), "SystemModstamp"),
                field -> field.has(NameHint.CHANGE_TIME) && isOnClock(field),
                TimeChoice::isOnClock);
        return ranks.stream()
                .map(rank -> candidates.stream().filter(rank).toList())
                .filter(best -> !best.isEmpty())
                .findFirst()
                .orElse(candidates);
    }

    /** The field that ends a row of an imported history, as {@code dbt_valid_to} does beside {@code dbt_valid_from}. */
    static @Nullable FieldSample until(Sample sample, FieldSample time) {
        String end = time.name().replaceFirst("(?i)(valid[ _-]?)from$", "$1to");
        return end.equals(time.name())
                ? null
                : sample.find(end).filter(field -> field.times().isSpelled()).orElse(null);
    }

    static boolean isOnClock(FieldSample field) {
        return field.times().isSpelled() || field.times().isCounted();
    }

    private static boolean isPlausible(FieldSample field) {
        return isOnClock(field) && !field.has(NameHint.FIXED_TIME);
    }

    private static List<FieldSample> candidates(Sample sample) {
        return sample.filledFields().stream().filter(TimeChoice::isCandidate).toList();
    }

    /** An id or a phone number can have the size of a count since 1970, so a number also needs the name of a time. */
    private static boolean isCandidate(FieldSample field) {
        boolean named = field.has(NameHint.CHANGE_TIME) && !field.has(NameHint.SOME_ID);
        return field.times().isSpelled()
                || (field.times().isCounted()
                        && (named || field.has(NameHint.SOME_TIME) || field.has(NameHint.FIXED_TIME)))
                || (field.isWhole() && (named || field.has(NameHint.COUNTED_TIME)));
    }

    private static FieldSample checked(FieldSample time, Sample sample) {
        if (time.filled() == 0 || !(isOnClock(time) || time.isWhole())) {
            throw new OpenQuestion("Not every value of " + Spell.forShell(time.name()) + " in " + sample.label()
                    + " can be read as a time. " + UNREADABLE_ADVICE + " Or name another field with --time.");
        }
        return time;
    }
}
