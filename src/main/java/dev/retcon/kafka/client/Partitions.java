package dev.retcon.kafka.client;

import org.apache.kafka.common.utils.Utils;

/** Where an entity's records go. Topics outlive releases, so this never changes. */
public final class Partitions {
    private Partitions() {}

    /** The partition that Kafka's own producer gives a record with these bytes as its key. */
    public static int of(byte[] entity, int count) {
        return Utils.toPositive(Utils.murmur2(entity)) % count;
    }
}
