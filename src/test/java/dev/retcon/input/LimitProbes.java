package dev.retcon.input;

import dev.retcon.config.Table;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Rejection;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Decodes records at and past each limit, and prints what each gives. {@link LimitsTest} runs it on a small heap. */
final class LimitProbes {
    private static final String START = "{'id':1,'t':1,'v':";
    private static final int RECORD = 16 << 20;

    private LimitProbes() {}

    public static void main(String[] args) {
        for (int over = 0; over <= 1; over++) {
            String side = over == 0 ? "at " : "past ";
            probe(side + "size", filled(START + "'", "x", "'}", RECORD + over));
            probe(side + "size with escapes", filled(START + "'", "line\\n", "'}", RECORD + over));
            probe(side + "size in numbers", filled(START + "[", "1,", "1]}", RECORD + over));
            probe(side + "size in objects", filled(START + "[", "{},", "{}]}", RECORD + over));
            probe(side + "nesting of arrays", START + "[".repeat(63 + over) + "]".repeat(63 + over) + "}");
            probe(side + "nesting of objects", START + "{'a':".repeat(63 + over) + "1" + "}".repeat(64 + over));
            probe(side + "fields", "{'id':1,'t':1" + fields(9_998 + over) + "}");
            probe(side + "nested fields", START + "{'a':1" + fields(9_996 + over) + "}}");
            probe(side + "key", "{'t':1,'id':'" + "é".repeat(2_047) + "\\n" + "x".repeat(1 + over) + "'}");
            probe(side + "digits", START + "-" + "9".repeat(1_000 + over) + "}");
            probe(side + "exponent", START + "1e" + (999 + over) + "}");
            probe(side + "fraction", START + "1e-" + (999 + over) + "}");
        }
        probe("at a long name", "{'id':1,'t':1,'" + "n".repeat(1 << 20) + "':1}");
        probe("past all nesting", filled(START, "[", "", RECORD));
        probe("past all nesting in an array", filled("[", "[", "", RECORD));
        probe("past all digits", filled(START, "9", "}", RECORD));
        probe("past all exponents", START + "1e" + "9".repeat(100) + "}");
        probe("past size once written out", filled(START + "[", "1e999,", "1]}", RECORD / 2));
    }

    private static String fields(int count) {
        return IntStream.range(0, count).mapToObj(i -> ",'f" + i + "':" + i).collect(Collectors.joining());
    }

    /** Repeats the middle, and pads with spaces to the exact size. */
    private static byte[] filled(String start, String middle, String end, int size) {
        byte[] record = new byte[size];
        Arrays.fill(record, (byte) ' ');
        ByteBuffer buffer = ByteBuffer.wrap(record).put(Trial.json(start));
        byte[] repeated = Trial.json(middle);
        while (buffer.remaining() >= repeated.length + end.length()) {
            buffer.put(repeated);
        }
        buffer.put(Trial.json(end));
        return record;
    }

    private static void probe(String name, String record) {
        probe(name, Trial.json(record));
    }

    private static void probe(String name, byte[] record) {
        Table table = Trial.numbered("").table;
        InputRecord input = new InputRecord("in", 0, 0, Trial.NOW, null, record, Map.of());
        new RecordDecoder(table, table.inputs().get(0)).decode(input, new Decoded() {
            @Override
            public void change(Key key, Change change) {
                System.out.println(name + ": change");
            }

            @Override
            public void rejected(Rejection rejection) {
                System.out.println(name + ": " + rejection.reason().label());
            }

            @Override
            public void skipped() {
                System.out.println(name + ": skipped");
            }
        });
    }
}
