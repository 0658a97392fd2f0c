package dev.retcon.state;

import java.io.IOException;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/**
 * Puts a {@link StoredFormat} into Flink's state: a version byte, a four-byte length, and the value. As each value says
 * its version, a later release can read old and new ones side by side and need not rewrite any.
 */
public final class StoredSerializer<T> extends TypeSerializer<T> {
    /** Formats 2 and 3 only add to the values of format 1, so one reader serves all. Format 3 stores settings typed. */
    public static final int VERSION = 3;

    private static final long serialVersionUID = 1L;

    private final String formatName;
    private transient @Nullable Codec<T> codec;

    private record Codec<T>(StoredFormat<T> format, StateOutput encoder, StateInput decoder) {}

    StoredSerializer(StoredFormat<T> format) {
        this.formatName = format.name();
    }

    @Override
    public void serialize(T value, DataOutputView target) throws IOException {
        StateOutput encoder = codec().encoder();
        encoder.begin();
        codec().format().writer().accept(encoder, value);
        target.writeByte(VERSION);
        target.writeInt(encoder.length());
        target.write(encoder.array(), 0, encoder.length());
    }

    @Override
    public T deserialize(DataInputView source) throws IOException {
        StoredSerializerSnapshot.requireKnown(source.readByte());
        byte[] bytes = new byte[source.readInt()];
        source.readFully(bytes);
        StateInput decoder = codec().decoder();
        decoder.begin(bytes, 0);
        return codec().format().reader().apply(decoder);
    }

    @Override
    public T deserialize(T reuse, DataInputView source) throws IOException {
        return deserialize(source);
    }

    @Override
    public void copy(DataInputView source, DataOutputView target) throws IOException {
        serialize(deserialize(source), target);
    }

    @Override
    public boolean isImmutableType() {
        return true;
    }

    @Override
    public T copy(T from) {
        return from;
    }

    @Override
    public T copy(T from, T reuse) {
        return from;
    }

    @Override
    public @Nullable T createInstance() {
        return null;
    }

    @Override
    public int getLength() {
        return -1;
    }

    @Override
    public TypeSerializer<T> duplicate() {
        return new StoredSerializer<>(StoredFormat.named(formatName));
    }

    @Override
    public TypeSerializerSnapshot<T> snapshotConfiguration() {
        return new StoredSerializerSnapshot<>(formatName);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof StoredSerializer<?> serializer && formatName.equals(serializer.formatName);
    }

    @Override
    public int hashCode() {
        return formatName.hashCode();
    }

    private Codec<T> codec() {
        if (codec == null) {
            codec = new Codec<>(StoredFormat.named(formatName), new StateOutput(), new StateInput());
        }
        return codec;
    }
}
