package dev.retcon.input.files;

import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.text.JsonText;
import dev.retcon.engine.text.Spelling;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Holds a CSV file's header against the job's columns, before any row of it counts. */
record HeaderCheck(String fileName, List<String> header, SourceFields fields) {
    /** Refuses a header of which two names could feed one field. */
    void requireClear() {
        for (String field : fields.named()) {
            List<String> feeders = SourceFields.alike(field, header);
            if (feeders.size() > 1 && !fields.named().containsAll(feeders)) {
                throw new Refusal("In the header of " + fileName + ", each of " + quoted(feeders) + " could be "
                        + JsonText.quote(field) + ". Rename one, or spell the one that is meant exactly under fields.");
            }
        }
    }

    /** Refuses a file whose rows would clear columns only because it lacks a header. */
    void requireWhole() {
        List<String> values = lacking(fields.pivoted());
        if (!values.isEmpty()) {
            throw new Refusal(
                    fileName + " has no header for " + quoted(values) + ", so pivot would clear a column with each row."
                            + suggestion(values.get(0)) + " Add it to the file, or name its header under pivot.");
        }
        List<String> lacking = lacking(fields.ofFullRows());
        if (!lacking.isEmpty()) {
            throw new Refusal(
                    fileName + " has no header for " + quoted(lacking) + ". Its rows are full rows, so that would be"
                            + " cleared in each of them." + suggestion(lacking.get(0))
                            + " Add it to the file, or name its header under fields."
                            + (fields.sharesRow() ? " If another system feeds it, give each input its own source." : "")
                            + " If it is meant to be cleared, give --force.");
        }
    }

    /** For partial rows, a column may be left out on purpose. It looks like a slip only beside a header that is spare. */
    Optional<String> doubt() {
        List<String> lacking = lacking(fields.ofPartialRows());
        return lacking.isEmpty() || spare().isEmpty()
                ? Optional.empty()
                : Optional.of(fileName + " has no header for " + quoted(lacking) + ", while no column is fed from "
                        + quoted(spare()) + "." + suggestion(lacking.get(0))
                        + " If that is meant to feed it, name it under fields.");
    }

    /** Whether a header only resembles a field that another one names exactly, and so must not fill in for its empty cells. */
    boolean isShadowed(String name) {
        return !fields.keepsEveryField()
                && !fields.named().contains(name)
                && fields.isNamed(name)
                && header.containsAll(SourceFields.alike(name, fields.named()));
    }

    /** A field with a dot may also lie in a cell that holds JSON. */
    private List<String> lacking(Set<String> expected) {
        return expected.stream()
                .filter(first -> fields.choices(first).stream()
                        .allMatch(field -> SourceFields.alike(field, header).isEmpty()
                                && header.stream().noneMatch(name -> field.startsWith(name + "."))))
                .toList();
    }

    private List<String> spare() {
        return header.stream()
                .filter(name -> !name.isEmpty() && !fields.isNamed(name))
                .toList();
    }

    private String suggestion(String field) {
        return spare().isEmpty()
                ? ""
                : " The nearest name to " + JsonText.quote(field) + " is "
                        + JsonText.quote(Spelling.nearest(field, spare())) + ".";
    }

    private static String quoted(List<String> names) {
        String first = names.stream().limit(10).map(JsonText::quote).collect(Collectors.joining(", "));
        return names.size() > 10 ? first + " and " + (names.size() - 10) + " more" : first;
    }
}
