package dev.retcon.input.codec;

import dev.retcon.config.ColumnType;
import dev.retcon.engine.model.Reason;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.CanonicalJson;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Leaf;
import dev.retcon.input.value.Limits;
import dev.retcon.input.value.Node;
import dev.retcon.input.value.Numbers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Reads the values of one Avro schema as the nodes that Kafka Connect's JSON would give, for one thread. The schema is
 * compiled once into a tree of {@link Part parts}, so reading neither walks the schema nor builds Avro's own objects.
 */
public final class AvroReader {
    private final JsonReader json = new JsonReader();
    private final Map<String, Part> records = new HashMap<>();
    private final Schema whole;
    private final Part root;

    /** Reads the values of one type. */
    @FunctionalInterface
    interface Part {
        Node read(AvroBytes in, int depth);
    }

    /**
     * Takes the schemas that this one refers to, and then itself.
     *
     * @throws BadRecord if they are no Avro schema
     */
    public AvroReader(List<String> texts) {
        try {
            whole = parse(texts);
            root = compile(whole);
        } catch (RuntimeException e) {
            String cause = BadRecord.cut(String.valueOf(e.getMessage())).replaceAll("[\\p{Cc}\\p{Cs}]", " ");
            throw new BadRecord(Reason.UNSUPPORTED, "the Avro schema cannot be read (" + cause + ")");
        }
    }

    /** The last of the schemas, which may refer to the others. */
    public static Schema parse(List<String> texts) {
        // Writers differ in how strict they are, and neither names nor defaults bear on the bytes.
        Schema.Parser parser = new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
        List<Schema> schemas = texts.stream().map(parser::parse).toList();
        return schemas.get(schemas.size() - 1);
    }

    /** The schema's full name. */
    public String name() {
        return whole.getFullName();
    }

    /** As {@link SchemaTypes} says. */
    public Map<String, ColumnType> columns() {
        return SchemaTypes.ofAvro(whole);
    }

    /** Whether a field can be null at any depth, since rows may lie inside a record and objects are patched too. */
    public boolean hasNullableField() {
        Set<Schema> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Schema> open = new ArrayDeque<>(List.of(whole));
        while (!open.isEmpty()) {
            Schema next = open.pop();
            if (seen.add(next)) {
                switch (next.getType()) {
                    case RECORD -> {
                        for (Schema.Field field : next.getFields()) {
                            if (field.schema().isNullable()) {
                                return true;
                            }
                            open.push(field.schema());
                        }
                    }
                    case UNION -> open.addAll(next.getTypes());
                    case ARRAY -> open.push(next.getElementType());
                    case MAP -> open.push(next.getValueType());
                    default -> {}
                }
            }
        }
        return false;
    }

    /**
     * Reads one value, and leaves {@code in} at the next.
     *
     * @param jsonBytes the most that the value may take as JSON
     * @throws BadRecord if it is damaged, or past a limit
     */
    public Node readNext(AvroBytes in, long jsonBytes) {
        in.startRecord(jsonBytes);
        return root.read(in, 1);
    }

    /** As {@link #readNext}, for a value that must end where the bytes do. */
    public Node readAll(AvroBytes in, long jsonBytes) {
        Node value = readNext(in, jsonBytes);
        if (!in.isAtEnd()) {
            throw in.damaged();
        }
        return value;
    }

    private Part compile(Schema schema) {
        Part plain =
                switch (schema.getType()) {
                    case NULL -> (in, depth) -> Node.NULL;
                    case BOOLEAN -> (in, depth) -> truth(in);
                    case INT -> (in, depth) -> Leaf.ofJson(Integer.toString(in.readInt()));
                    case LONG -> (in, depth) -> Leaf.ofJson(Long.toString(in.readLong()));
                    case FLOAT ->
                        (in, depth) -> floating(Float.toString(Float.intBitsToFloat((int) in.readBits(Float.BYTES))));
                    case DOUBLE ->
                        (in, depth) -> floating(Double.toString(Double.longBitsToDouble(in.readBits(Double.BYTES))));
                    case STRING -> (in, depth) -> in.readText();
                    case BYTES -> (in, depth) -> base64(in.readBytes(in.readLong()));
                    case FIXED -> (in, depth) -> base64(in.readBytes(schema.getFixedSize()));
                    case ENUM ->
                        symbol(schema.getEnumSymbols().stream()
                                .map(Leaf::ofText)
                                .toList());
                    case UNION ->
                        union(schema.getTypes().stream().map(this::compile).toArray(Part[]::new));
                    case ARRAY -> array(compile(schema.getElementType()));
                    case MAP -> map(compile(schema.getValueType()));
                    case RECORD -> records.computeIfAbsent(schema.getFullName(), unused -> new RecordPart(schema));
                };
        return AvroLogicalTypes.over(plain, schema, json);
    }

    private static Leaf truth(AvroBytes in) {
        long bits = in.readBits(1);
        if (bits > 1) {
            throw in.damaged();
        }
        return bits == 1 ? Leaf.TRUE : Leaf.FALSE;
    }

    /** JSON has no number for NaN and the infinities. */
    private static Leaf floating(String spelled) {
        String plain = Character.isDigit(spelled.charAt(spelled.length() - 1)) ? Numbers.plain(spelled) : null;
        return plain == null ? Leaf.ofText(spelled) : Leaf.ofJson(plain);
    }

    static Leaf base64(byte[] bytes) {
        return Leaf.ofText(Base64.getEncoder().encodeToString(bytes));
    }

    private static Part symbol(List<Leaf> symbols) {
        return (in, depth) -> symbols.get(in.readIndex(symbols.size()));
    }

    private static Part union(Part[] branches) {
        return (in, depth) -> branches[in.readIndex(branches.length)].read(in, depth);
    }

    private Part array(Part items) {
        return (in, depth) -> {
            requireShallow(in, depth);
            CanonicalJson array = new CanonicalJson();
            for (long left = in.readCount(); left > 0; left = left > 1 ? left - 1 : in.readCount()) {
                if (depth == 1) {
                    in.startMessage();
                }
                array.add(counted(items.read(in, depth + 1), in));
            }
            return json.items(array.array());
        };
    }

    private static Part map(Part values) {
        return (in, depth) -> {
            requireShallow(in, depth);
            List<String> names = new ArrayList<>();
            List<Node> nodes = new ArrayList<>();
            for (long left = in.readCount(); left > 0; left = left > 1 ? left - 1 : in.readCount()) {
                String name = in.readText().text();
                names.add(name);
                nodes.add(member(name, values, in, depth));
            }
            return Fields.of(names.toArray(new String[0]), nodes.toArray(new Node[0]), 0, names.size());
        };
    }

    private static Node member(String name, Part part, AvroBytes in, int depth) {
        in.enter(name);
        in.spend(name.length());
        return counted(part.read(in, depth + 1), in);
    }

    /** Counts a value against the record's size. An object's or array's contents were counted as they were read. */
    private static Node counted(Node value, AvroBytes in) {
        Leaf leaf = Node.scalar(value);
        in.spend(1L + (leaf == null ? "null".length() : leaf.literal().json().length));
        return value;
    }

    private static void requireShallow(AvroBytes in, int depth) {
        if (depth > Limits.NESTING) {
            throw Limits.nestedTooDeep(in.field());
        }
    }

    private record Layout(String[] names, Part[] parts, Function<Node[], Fields> fields, UnaryOperator<Fields> then) {}

    /** Compiles its fields only when the first value is read, since a record's schema may refer to itself. */
    private final class RecordPart implements Part {
        private final Schema schema;
        private @Nullable Layout layout;

        RecordPart(Schema schema) {
            this.schema = schema;
        }

        @Override
        public Node read(AvroBytes in, int depth) {
            requireShallow(in, depth);
            if (layout == null) {
                layout = layOut();
            }
            Layout members = layout;
            Node[] values = new Node[members.parts().length];
            for (int i = 0; i < values.length; i++) {
                values[i] = member(members.names()[i], members.parts()[i], in, depth);
            }
            return members.then().apply(members.fields().apply(values));
        }

        private Layout layOut() {
            String[] names = schema.getFields().stream().map(Schema.Field::name).toArray(String[]::new);
            return new Layout(
                    names,
                    schema.getFields().stream()
                            .map(field -> compile(field.schema()))
                            .toArray(Part[]::new),
                    Fields.withNames(names),
                    SalesforceBitmaps.of(schema, json));
        }
    }
}
