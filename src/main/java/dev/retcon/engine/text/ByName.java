package dev.retcon.engine.text;

import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Caches a value that is derived from a column's name. Undeclared names come from the input, so it keeps only so many.
 * For one thread.
 *
 * <p>Every cell of every row is looked up here several times. A {@code HashMap} is slower at that, since all of the
 * JVM's maps share its code, and so the compiler cannot tell that the keys are strings.
 */
public final class ByName<T> {
    private static final int MAX_NAMES = 4096;
    private static final int MAX_NAME_LENGTH = 256;

    /** Names with equal hashes push each other out after so many slots, so that they cannot make a look-up slow. */
    private static final int MAX_TRIES = 16;

    private final Function<String, T> derive;

    /**
     * Open addressing: a name lies in the first free slot from its hash on. At least three quarters of the slots are
     * free.
     */
    private @Nullable Entry<T>[] slots = newSlots(16);

    private int size;

    private record Entry<T>(String name, T value) {}

    public ByName(Function<String, T> derive) {
        this.derive = derive;
    }

    public T get(String name) {
        Entry<T> entry = slots[slotOf(name)];
        return entry != null && entry.name.equals(name) ? entry.value : learn(name);
    }

    /** The slot that has the name, or else the one to put it in. */
    private int slotOf(String name) {
        int hash = name.hashCode();
        // Fibonacci hashing: the top bits of the product spread names such as field1 and field2 apart.
        int slot = (hash * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(slots.length - 1);
        for (int tried = 0; tried < MAX_TRIES; tried++) {
            Entry<T> entry = slots[slot];
            if (entry == null || (entry.name.hashCode() == hash && entry.name.equals(name))) {
                break;
            }
            slot = (slot + 1) & (slots.length - 1);
        }
        return slot;
    }

    private T learn(String name) {
        T value = derive.apply(name);
        if (name.length() <= MAX_NAME_LENGTH) {
            makeRoom();
            slots[slotOf(name)] = new Entry<>(name, value);
            size++;
        }
        return value;
    }

    private void makeRoom() {
        if (size == MAX_NAMES) {
            Arrays.fill(slots, null);
            size = 0;
        } else if (4 * size == slots.length) {
            @Nullable Entry<T>[] old = slots;
            slots = newSlots(2 * old.length);
            for (Entry<T> entry : old) {
                if (entry != null) {
                    slots[slotOf(entry.name)] = entry;
                }
            }
        }
    }

    @SuppressWarnings("unchecked")
    private static <T> @Nullable Entry<T>[] newSlots(int count) {
        return (Entry<T>[]) new Entry<?>[count];
    }
}
