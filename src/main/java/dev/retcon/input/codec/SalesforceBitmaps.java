package dev.retcon.input.codec;

import dev.retcon.engine.model.Reason;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.CanonicalJson;
import dev.retcon.input.value.FieldBitmap;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Items;
import dev.retcon.input.value.Leaf;
import dev.retcon.input.value.Node;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the bitmaps in a Salesforce change event with the names that they stand for. A bit is a field's place in the
 * writer's schema. Only the schema can tell the parts of a compound field that the event leaves null.
 *
 * @param members the schema's fields, in order
 * @param parts for each member, the names of its parts if it is a compound
 */
record SalesforceBitmaps(List<String> members, List<List<String>> parts, JsonReader json) {
    private static final String HEADER = "ChangeEventHeader";
    private static final Set<String> LISTS = Set.of("changedFields", "nulledFields", "diffFields");

    /** The step to apply to each record of this schema. It does nothing unless the schema is a change event's. */
    static UnaryOperator<Fields> of(Schema record, JsonReader json) {
        if (record.getField(HEADER) == null) {
            return UnaryOperator.identity();
        }
        List<List<String>> parts = record.getFields().stream()
                .map(field -> namesIn(field.schema()))
                .toList();
        return new SalesforceBitmaps(namesIn(record), parts, json)::resolve;
    }

    private static List<String> namesIn(Schema schema) {
        return (schema.isUnion() ? schema.getTypes() : List.of(schema))
                .stream()
                        .filter(type -> type.getType() == Schema.Type.RECORD)
                        .limit(1)
                        .flatMap(record -> record.getFields().stream().map(Schema.Field::name))
                        .toList();
    }

    private Fields resolve(Fields event) {
        if (!(event.get(HEADER) instanceof Fields header)) {
            return event;
        }
        @Nullable Node[] lists = header.values();
        for (int i = 0; i < lists.length; i++) {
            if (LISTS.contains(header.name(i)) && lists[i] instanceof Items) {
                lists[i] = names(header, header.name(i));
            }
        }
        @Nullable Node[] resolved = event.values();
        resolved[event.match(HEADER)] = header.with(lists);
        return event.with(resolved);
    }

    private Items names(Fields header, String list) {
        Set<String> names = new LinkedHashSet<>();
        for (Node entry : header.list(list)) {
            String text = entry instanceof Leaf leaf ? leaf.text() : "";
            FieldBitmap bitmap = FieldBitmap.parse(text);
            if (bitmap == null) {
                names.add(text);
            } else if (!bitmap.addNames(members, parts::get, names)) {
                throw BadRecord.inField(
                        Reason.UNSUPPORTED,
                        HEADER + '.' + list,
                        header.get(list),
                        "a bitmap that does not fit the record's schema; have the producer keep Salesforce's schema,"
                                + " or expand the bitmaps to field names");
            }
        }
        CanonicalJson array = new CanonicalJson();
        names.forEach(name -> array.add(Leaf.ofText(name)));
        return json.items(array.array());
    }
}
