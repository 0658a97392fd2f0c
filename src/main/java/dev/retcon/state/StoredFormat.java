package dev.retcon.state;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.timeline.DirectoryNode;
import dev.retcon.engine.timeline.Page;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** One kind of value in keyed state. Its name is that of the state, and is part of every savepoint. */
record StoredFormat<T>(String name, BiConsumer<StateOutput, T> writer, Function<StateInput, T> reader) {
    /** Flink is handed the bytes of {@link HeadFormat}, so that the {@link HeadCache} can take the same ones. */
    static final StoredFormat<byte[]> HEAD = new StoredFormat<>("head", StateOutput::raw, StateInput::rest);

    static final StoredFormat<Page> PAGE = new StoredFormat<>("pages", PageFormat::write, PageFormat::read);
    static final StoredFormat<DirectoryNode> NODE =
            new StoredFormat<>("directory", NodeFormat::write, NodeFormat::read);
    static final StoredFormat<List<Change>> CALENDAR =
            new StoredFormat<>("calendar", PageFormat::writeChanges, PageFormat::readChanges);

    /** The name comes from a serializer of the same values, so the type is right. */
    @SuppressWarnings("unchecked")
    static <T> StoredFormat<T> named(String name) {
        return (StoredFormat<T>) List.of(HEAD, PAGE, NODE, CALENDAR).stream()
                .filter(format -> format.name.equals(name))
                .findFirst()
                .orElseThrow();
    }
}
