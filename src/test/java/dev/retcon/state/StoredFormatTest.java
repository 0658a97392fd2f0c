package dev.retcon.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Edit;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.Imported;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.Opening;
import dev.retcon.engine.model.Ordinal;
import dev.retcon.engine.model.Origin;
import dev.retcon.engine.model.Patch;
import dev.retcon.engine.model.Position;
import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.model.Row;
import dev.retcon.engine.model.Value;
import dev.retcon.engine.timeline.DirectoryNode;
import dev.retcon.engine.timeline.Head;
import dev.retcon.engine.timeline.Page;
import dev.retcon.engine.timeline.prune.Pruned;
import dev.retcon.engine.timeline.rows.Fold;
import dev.retcon.engine.timeline.rows.SourceRow;
import dev.retcon.engine.timeline.rows.Step;
import dev.retcon.job.commit.Ledger;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.junit.jupiter.api.Test;

/** The bytes of the state formats, with every tag and flag in use. They must stay readable for good. */
class StoredFormatTest {
    private static final Origin ORIGIN = new Origin("a.csv", 1_700_000_000_000L);
    private static final Position PLAIN = new Position(-5, 0, List.of(), new LogPlace(new InputId("in", 0), 0, 7, 0));
    private static final Position RICH = new Position(
            1_742_992_305_822_000L,
            Position.AHEAD,
            List.of(Ordinal.MISSING, new Ordinal.Numeric(new BigDecimal("-12.5")), new Ordinal.Text("é")),
            new LogPlace(new InputId("other", 1), 3, 2, 4));

    @Test
    void head() throws IOException {
        Literal one = Literal.ofJson("1");
        Row object = new Row(new String[] {"a"}, new Value[] {one});
        Fold start = new Fold(
                new Step(-7, null, List.of(new SourceRow(false, object, List.of(), null))),
                new Step(
                        -6,
                        ORIGIN,
                        List.of(new SourceRow(
                                true, new Row(new String[] {"a", "b"}, new Value[] {one, object}), List.of(), null))));
        Patch patch = Patch.of(Map.of(
                "a",
                Edit.CLEAR,
                "b",
                Patch.of(Map.of("a", Literal.ofText("x\n"))),
                "c",
                Edit.KEEP,
                "d",
                new Edit.TextDiff("+++ 00")));
        Page tail = new Page(
                start,
                List.of(
                        new Change(PLAIN, Change.Kind.PARTIAL, patch, ORIGIN),
                        new Change(PLAIN, Change.Kind.FULL, Patch.EMPTY, null),
                        new Change(RICH, Change.Kind.DELETE, Patch.EMPTY, null),
                        new Change(RICH, Change.Kind.RESTORE, Patch.EMPTY, null)));

        Head head = new Head(
                -3, 0, Erasure.upTo(new Moment(-9, 8_000)), Pruned.NONE, 2, 300, tail, new Opening(-8, ORIGIN));
        HeadFormat format = new HeadFormat();

        assertThat(format.read(format.write(head))).isEqualTo(head);
        assertStoredAs(
                StoredFormat.HEAD,
                format.write(head),
                "01000000b8030502ac0211100f0105612e63737680a0abfef962020b0105612e63737680a0abfef9"
                        + "620200016103310001620001010331010d00010101040001090e0002696e00000105612e63737680"
                        + "a0abfef962040101020001010d22785c6e220001630200016403062b2b2b20303001100000000002"
                        + "0feae4e0d3c0cf98060900056f746865720301ffffffffffffffffff01040300010201830202c3a9"
                        + "0000031e0000ffffffffffffffffff01040300010201830202c3a90000");
    }

    @Test
    void firstPage() throws IOException {
        Page page = new Page(Fold.START, List.of(new Change(PLAIN, Change.Kind.DELETE, Patch.EMPTY, null)));
        assertStoredAs(StoredFormat.PAGE, page, "010000000f0000010201090e0002696e00000000");
    }

    @Test
    void node() throws IOException {
        DirectoryNode node = new DirectoryNode(
                true,
                List.of(
                        new DirectoryNode.Entry(PLAIN, 1, true, List.of()),
                        new DirectoryNode.Entry(PLAIN, 200, false, List.of())));
        assertStoredAs(StoredFormat.NODE, node, "0100000013010201090e0002696e00000101100000c80100");
    }

    @Test
    void whatFormat2Adds() throws IOException {
        Imported start = new Imported(new Moment(-7, 3), List.of(), null);
        Step imported = new Step(-7, null, List.of(new SourceRow(true, Row.EMPTY, List.of(start), null)));
        Change change = new Change(PLAIN, Change.Kind.FULL, Patch.EMPTY, null, start, new Moment(-6, 0));
        assertStoredAs(
                StoredFormat.PAGE,
                new Page(new Fold(Step.NONE, imported), List.of(change)),
                "020000001806" + "0d00000d06" + "0001" + "1901090e0002696e00000000" + "0d060b00");
        assertStoredAs(
                StoredFormat.NODE,
                new DirectoryNode(true, List.of(new DirectoryNode.Entry(PLAIN, 1, true, List.of(PLAIN)))),
                "0200000010" + "010101090e0002696e00000103100000");
    }

    @Test
    void aStepOfSeveralSources() throws IOException {
        SourceRow second =
                new SourceRow(true, new Row(new String[] {"a"}, new Value[] {Literal.ofJson("1")}), List.of(), null);
        List<SourceRow> rows = List.of(SourceRow.NONE, second);

        assertStoredAs(
                StoredFormat.PAGE,
                new Page(new Fold(new Step(1, null, rows), new Step(2, null, rows)), List.of()),
                "0200000014" + "09040000" + "02010001610331" + "09020000" + "02010101" + "00");
    }

    @Test
    void names() {
        assertThat(List.of(
                        StoredFormat.HEAD.name(),
                        StoredFormat.PAGE.name(),
                        StoredFormat.NODE.name(),
                        Ledger.STATE_NAME,
                        StoredSerializerSnapshot.class.getName()))
                .containsExactly("head", "pages", "directory", "ledger", "dev.retcon.state.StoredSerializerSnapshot");
    }

    @Test
    void aLaterFormatIsRefused() {
        DataInputDeserializer later = new DataInputDeserializer(new byte[] {4, 0, 0, 0, 0});
        assertThatThrownBy(() -> new StoredSerializer<>(StoredFormat.HEAD).deserialize(later))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("format 4");
    }

    private static <T> void assertStoredAs(StoredFormat<T> format, T value, String hex) throws IOException {
        StoredSerializer<T> serializer = new StoredSerializer<>(format);
        DataOutputSerializer bytes = new DataOutputSerializer(16);
        serializer.serialize(value, bytes);
        assertThat(HexFormat.of().formatHex(bytes.getCopyOfBuffer()))
                .as("the same bytes, under the present version")
                .isEqualTo("03" + hex.substring(2));
        assertThat(serializer.deserialize(
                        new DataInputDeserializer(HexFormat.of().parseHex(hex))))
                .isEqualTo(value);
    }
}
