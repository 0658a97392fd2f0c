package dev.retcon.state;

import dev.retcon.engine.model.Refusal;
import java.io.IOException;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSchemaCompatibility;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** Says in a savepoint what a state holds. Savepoints name this class, so it keeps its name and stays public. */
public final class StoredSerializerSnapshot<T> implements TypeSerializerSnapshot<T> {
    private String formatName;

    /** For Flink, which then calls {@link #readSnapshot}. */
    public StoredSerializerSnapshot() {
        this("");
    }

    StoredSerializerSnapshot(String formatName) {
        this.formatName = formatName;
    }

    public static void requireKnown(int version) {
        if (version < 1 || version > StoredSerializer.VERSION) {
            throw new Refusal("The state is in format " + version + ", and this release of Retcon reads up to format "
                    + StoredSerializer.VERSION + ". Run the release that wrote the state, or a later one.");
        }
    }

    @Override
    public int getCurrentVersion() {
        return StoredSerializer.VERSION;
    }

    @Override
    public void writeSnapshot(DataOutputView out) throws IOException {
        out.writeUTF(formatName);
    }

    @Override
    public void readSnapshot(int version, DataInputView in, ClassLoader userCode) throws IOException {
        requireKnown(version);
        formatName = in.readUTF();
    }

    @Override
    public TypeSerializer<T> restoreSerializer() {
        return new StoredSerializer<>(StoredFormat.named(formatName));
    }

    @Override
    public TypeSerializerSchemaCompatibility<T> resolveSchemaCompatibility(TypeSerializerSnapshot<T> old) {
        return old instanceof StoredSerializerSnapshot<T> stored && stored.formatName.equals(formatName)
                ? TypeSerializerSchemaCompatibility.compatibleAsIs()
                : TypeSerializerSchemaCompatibility.incompatible();
    }
}
