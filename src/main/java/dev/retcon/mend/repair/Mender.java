package dev.retcon.mend.repair;

import dev.retcon.config.Output;
import dev.retcon.engine.TableKey;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.timeline.report.Cause;
import dev.retcon.kafka.client.DirectWriter;
import dev.retcon.output.OutputRecord;
import dev.retcon.output.Revisions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Writes differences to the outputs. A difference goes to its upsert topic and its retract logs in one transaction, so
 * after a crash the upsert topic still tells what the logs hold.
 */
final class Mender {
    private static final int TRANSACTION_BYTES = 8 << 20;

    private final Revisions revisions;
    private final Cause cause;
    private final Map<String, Plan> plans = new HashMap<>();
    private final Set<TableKey> announced = new HashSet<>();
    private final Map<Output, Amendments> amendments = new HashMap<>();

    Mender(List<Plan> tables, Revisions revisions, Cause cause) {
        this.cause = cause;

        this.revisions = revisions;
        for (Plan plan : tables) {
            plans.put(plan.table().name(), plan);
            plan.table().outputs().forEach(output -> amendments.put(output, new Amendments(plan.table(), output)));
        }
    }

    void mend(Difference difference, DirectWriter writer) {
        Sighting subject = difference.subject();
        if (subject.source() == Sighting.Source.STRAY) {
            writer.tombstone(subject.topic(), subject.partition(), subject.rowKey());
        } else {
            correct(difference, writer::write);
        }
        // A key's ERASE record goes with its rows, as a second repair would find no cause to write it.
        boolean eraseToCome = difference.erasing() && difference.kind() != Difference.Kind.ERASED;
        if (writer.heldBytes() >= TRANSACTION_BYTES && !eraseToCome) {
            writer.commit();
        }
    }

    /** Hands on the records that correct a difference in a key's rows. */
    void correct(Difference difference, Consumer<OutputRecord> out) {
        Sighting subject = difference.subject();
        Plan plan = Objects.requireNonNull(plans.get(subject.table()));
        Key key = new Key(Objects.requireNonNull(subject.key()));
        if (difference.kind() == Difference.Kind.ERASED) {
            announced.add(new TableKey(subject.table(), key));
            for (Output output : plan.table().outputs()) {
                of(output).erased(key, subject.order(), revisions, out);
            }
            return;
        }
        for (Output output : plan.following(subject.topic())) {
            of(output)
                    .amend(
                            key,
                            new Amendments.Entry(subject.rowKey(), difference.after()),
                            difference.before(),
                            difference.erasing() ? new Cause(Cause.Kind.ERASE, "") : cause,
                            revisions,
                            out);
        }
    }

    /** Those of the erasures whose keys had no wrong row. Consumers must still purge their copies of earlier rows. */
    List<Difference> unannounced(Map<TableKey, Long> erasures) {
        return erasures.entrySet().stream()
                .filter(erasure -> !announced.contains(erasure.getKey()))
                .map(erasure -> new Difference(
                        Difference.Kind.ERASED,
                        Sighting.about(Sighting.Source.ERASURE, erasure.getKey(), erasure.getValue()),
                        null,
                        true))
                .toList();
    }

    private Amendments of(Output output) {
        return Objects.requireNonNull(amendments.get(output));
    }
}
