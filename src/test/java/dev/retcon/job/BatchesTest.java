package dev.retcon.job;

import static org.apache.flink.runtime.state.KeyGroupRangeAssignment.assignKeyToParallelOperator;
import static org.apache.flink.runtime.state.KeyGroupRangeAssignment.assignToKeyGroup;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.engine.TableKey;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Patch;
import dev.retcon.engine.model.Position;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BatchesTest {
    private static final int GROUPS = 12;
    private static final int PARALLELISM = 3;
    private static final long ROOMY = 1L << 30;

    private final List<Parcel.Changes> sent = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(longs = {0, 700, 20_000, ROOMY})
    void eachKeysChangesPassBothSidesInOrderAndUnderTheirOwnKeyGroup(long budget) {
        Batches after = batches(budget, this::send);
        Batches before = batches(budget, after::addAll);
        Random random = new Random(budget);
        Map<Key, List<Change>> added = new HashMap<>();
        for (int offset = 0; offset < 3_000; offset++) {
            Key key = key("é".repeat(random.nextInt(3)) + random.nextInt(40));
            Change change = change(offset, "x".repeat(random.nextInt(50)));
            added.computeIfAbsent(key, unused -> new ArrayList<>()).add(change);
            before.add(key, change);
        }
        before.flush();
        after.flush();

        Map<Key, List<Change>> received = new HashMap<>();
        for (Parcel.Changes parcel : sent) {
            new ChangePacker().unpack(parcel.pack()).forEach((key, batch) -> {
                assertThat(assignToKeyGroup(new TableKey("t", key).text(), GROUPS))
                        .isEqualTo(assignToKeyGroup(parcel.stateKey(), GROUPS));
                received.computeIfAbsent(key, unused -> new ArrayList<>()).addAll(batch);
            });
        }
        assertThat(received).isEqualTo(added);
    }

    @Test
    void aKeysChangesFromTwoDecodersWaitForTheFlushAndBecomeOneBatch() {
        Batches after = batches(ROOMY, this::send);
        List<Change> changes = List.of(change(0, "a"), change(1, "b"));
        for (Change change : changes) {
            Batches before = batches(ROOMY, after::addAll);
            before.add(key("k"), change);
            before.flush();
        }
        assertThat(sent).isEmpty();

        after.flush();
        after.flush();

        assertThat(sent).hasSize(1);
        assertThat(new ChangePacker().unpack(sent.get(0).pack())).isEqualTo(Map.of(key("k"), changes));
    }

    @Test
    void nothingWaitsBeyondTheBudget() {
        Batches batches = batches(10_000, this::send);
        for (int offset = 0; offset < 500; offset++) {
            batches.add(key("k" + offset), change(offset, "x".repeat(100)));
        }
        sent.clear();

        batches.flush();

        assertThat(sent.stream().mapToInt(parcel -> parcel.pack().length).sum()).isBetween(1, 10_000);
    }

    @Test
    void aBusyKeyLeavesInPacksOfAboutAMegabyte() {
        Batches batches = batches(ROOMY, this::send);
        for (int offset = 0; offset < 500; offset++) {
            batches.add(key("k"), change(offset, "x".repeat(10_000)));
        }

        assertThat(sent).hasSizeGreaterThan(3).allSatisfy(parcel -> assertThat(parcel.pack().length)
                .isBetween(500_000, 1_100_000));
    }

    @Test
    void aFlushServesTheSubtasksInTurns() {
        Batches batches = batches(ROOMY, this::send);
        for (int offset = 0; offset < 500; offset++) {
            batches.add(key("k" + offset), change(offset, "x"));
        }

        batches.flush();

        assertThat(sent)
                .extracting(parcel -> assignKeyToParallelOperator(parcel.stateKey(), GROUPS, PARALLELISM))
                .containsExactly(0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2);
    }

    @Test
    void moreNamesThanCanBeSharedStillArrive() {
        Batches after = batches(ROOMY, this::send);
        Batches before = batches(ROOMY, after::addAll);
        Random random = new Random(1);
        List<Change> changes = new ArrayList<>();
        for (int offset = 0; offset < 10_000; offset++) {
            String name = "n".repeat(random.nextInt(50) == 0 ? 300 : 1) + random.nextInt(6_000);
            Patch inner = Patch.of(Map.of(name, Literal.ofText("v")));
            changes.add(change(offset, "").with(Patch.of(Map.of(name, inner)), null));
            before.add(key("k"), changes.get(offset));
        }
        before.flush();
        after.flush();

        assertThat(sent)
                .flatMap(parcel -> new ChangePacker().unpack(parcel.pack()).get(key("k")))
                .isEqualTo(changes);
    }

    private void send(String stateKey, byte[] changes) {
        sent.add(new Parcel.Changes(stateKey, changes));
    }

    private static Batches batches(long budget, BiConsumer<String, byte[]> out) {
        return new Batches("t", GROUPS, PARALLELISM, budget, out);
    }

    private static Key key(String id) {
        return Key.of(List.of(Literal.ofText(id)));
    }

    private static Change change(int offset, String value) {
        Position position = new Position(-offset, 0, List.of(), new LogPlace(new InputId("in", 0), 0, offset, 0));
        return new Change(position, Change.Kind.PARTIAL, Patch.of(Map.of("a", Literal.ofText(value))), null);
    }
}
