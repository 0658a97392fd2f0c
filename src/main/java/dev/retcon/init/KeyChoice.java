package dev.retcon.init;

import dev.retcon.config.Input;
import dev.retcon.engine.text.Names;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the fields that identify an entity. */
final class KeyChoice {
    private KeyChoice() {}

    /**
     * @param time null where the format has its own, or there is none
     * @param lead the input whose key this one's must match; null for the first of a table
     * @throws OpenQuestion if the samples do not show it
     */
    static List<FieldSample> of(
            Sample sample, @Nullable FieldSample time, List<String> given, @Nullable InputDraft lead) {
        Input.Format format = sample.kind().format();
        if (format == Input.Format.SALESFORCE || format == Input.Format.HUBSPOT) {
            return List.of(sample.field(format == Input.Format.SALESFORCE ? "Id" : "objectId"));
        }
        List<FieldSample> key = named(sample, given);
        if (lead != null && key.size() != lead.key().size()) {
            key = matching(sample, lead);
        }
        return key.isEmpty() ? List.of(alone(sample, time)) : key;
    }

    /** The fields of one sample that stand for the key of another: by name, or else by their values. Empty if there are none. */
    static List<FieldSample> shared(Sample sample, InputDraft lead) {
        List<FieldSample> key =
                named(sample, lead.key().stream().map(FieldSample::name).toList());
        if (key.size() == lead.key().size()) {
            return key;
        }
        Set<Long> keys = lead.key().size() == 1 ? lead.key().get(0).values() : Set.of();
        List<FieldSample> sharing = sample.filledFields().stream()
                .filter(field -> field.couldIdentify() && !Collections.disjoint(field.values(), keys))
                // Small numbers turn up in any field.
                .filter(field -> !field.isWhole() || field.has(NameHint.OWN_ID) || field.has(NameHint.SOME_ID))
                .toList();
        List<FieldSample> own = sample.filledFields().stream()
                .filter(field -> field.has(NameHint.OWN_ID) || Names.alike(field.name(), lead.subject() + " id"))
                .toList();
        return Stream.of(own.stream().filter(sharing::contains).toList(), sharing, own)
                .filter(fields -> fields.size() == 1 && lead.key().size() == 1)
                .findFirst()
                .orElse(List.of());
    }

    private static List<FieldSample> matching(Sample sample, InputDraft lead) {
        List<FieldSample> key = shared(sample, lead);
        if (key.isEmpty()) {
            throw new OpenQuestion("Which field of " + sample.label() + " holds the key that "
                    + lead.sample().label() + " has in "
                    + OpenQuestion.listed(lead.key()) + "? The candidates are: "
                    + OpenQuestion.listed(identifying(sample))
                    + ". Give --key FIELD for it. If the files are about different things, run init for each.");
        }
        return key;
    }

    private static FieldSample alone(Sample sample, @Nullable FieldSample time) {
        List<FieldSample> fields = identifying(sample).stream()
                .filter(field -> !field.equals(time))
                .toList();
        // Any field may repeat where the time is not among the fields, or one change takes several records.
        List<FieldSample> candidates = fields.stream()
                .filter(field -> !sample.isPlain()
                        || sample.isFieldHistory()
                        || sample.isToldApartBy(time == null ? List.of(field) : List.of(field, time)))
                .toList();
        List<FieldSample> own =
                fields.stream().filter(field -> field.has(NameHint.OWN_ID)).toList();
        List<FieldSample> ids =
                candidates.stream().filter(field -> field.has(NameHint.SOME_ID)).toList();
        List<FieldSample> likeliest = own.isEmpty() ? (ids.isEmpty() ? candidates : ids) : own;
        boolean othersNamed = ids.isEmpty() && fields.stream().anyMatch(field -> field.has(NameHint.SOME_ID));
        if (likeliest.size() == 1 && (!own.isEmpty() || !othersNamed)) {
            return likeliest.get(0);
        }
        if (fields.isEmpty()) {
            throw new OpenQuestion(
                    "No field of " + sample.label()
                            + " has an id in every record. If the rows lie inside an envelope, write the job file as docs/formats.md shows. Otherwise give --key FIELD.");
        }
        throw new OpenQuestion("Which field of " + sample.label() + " is the key? The candidates are: "
                + OpenQuestion.listed(Stream.of(own, ids, candidates, fields)
                        .flatMap(List::stream)
                        .distinct()
                        .toList())
                + ". Give --key FIELD, once for each part of the key.");
    }

    private static List<FieldSample> identifying(Sample sample) {
        return sample.filledFields().stream()
                .filter(field ->
                        field.couldIdentify() && !field.has(NameHint.OPERATION) && !InputDraft.isOfStream(field))
                .toList();
    }

    private static List<FieldSample> named(Sample sample, List<String> names) {
        return names.stream()
                .flatMap(name -> sample.find(name).stream())
                .distinct()
                .toList();
    }
}
