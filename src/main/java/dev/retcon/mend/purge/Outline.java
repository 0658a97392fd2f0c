package dev.retcon.mend.purge;

import dev.retcon.engine.text.Names;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where each value lies in the bytes of a JSON or Avro document. It can blank some values, and leaves every other byte as it is.
 * A blanked item keeps its place in its array.
 */
record Outline(byte[] bytes, Piece root) {

    /** What a piece is. */
    enum Shape {
        /** Its blanked members are left out. */
        JSON_OBJECT,
        JSON_NULL,
        ARRAY,
        OTHER
    }

    /**
     * One value. In a JSON object, it starts with its name.
     *
     * @param name empty unless it is a member
     * @param blank the bytes that say the least in its place
     */
    record Piece(String name, int start, int end, Shape shape, byte[] blank, List<Piece> parts) {
        /** Null if there is none. A dotted name steps into objects, as in a job file. */
        @Nullable
        Piece member(String path) {
            for (Piece part : parts) {
                if (Names.alike(part.name, path)) {
                    return part;
                }
            }
            for (int dot = path.lastIndexOf('.'); dot > 0; dot = path.lastIndexOf('.', dot - 1)) {
                Piece parent = member(path.substring(0, dot));
                Piece found = parent == null ? null : parent.member(path.substring(dot + 1));
                if (found != null) {
                    return found;
                }
            }
            return null;
        }

        /** The payload of Kafka Connect's wrapper; any other piece as it is. */
        Piece unwrapped() {
            boolean wraps = shape == Shape.JSON_OBJECT
                    && parts.size() == 2
                    && parts.stream()
                            .anyMatch(part -> part.name.equals("schema")
                                    && (part.shape == Shape.JSON_OBJECT || part.shape == Shape.JSON_NULL));
            return parts.stream()
                    .filter(part -> wraps && part.name.equals("payload"))
                    .findAny()
                    .orElse(this);
        }
    }

    /** Pieces are told apart by identity, which is quicker than by all that they hold. */
    static Set<Piece> noPieces() {
        return Collections.newSetFromMap(new IdentityHashMap<>());
    }

    /** In the order in which the codecs hand them on. */
    List<Piece> messages() {
        return root.shape == Shape.ARRAY
                ? root.parts.stream().flatMap(Outline::messagesIn).toList()
                : messagesIn(root).toList();
    }

    boolean isBlank(Piece piece) {
        return Arrays.equals(bytes, piece.start, piece.end, piece.blank, 0, piece.blank.length);
    }

    byte[] without(Set<Piece> blanked) {
        ByteArrayOutputStream out = new ByteArrayOutputStream(bytes.length);
        out.write(bytes, 0, root.start);
        write(root, blanked, out);
        out.write(bytes, root.end, bytes.length - root.end);
        return out.toByteArray();
    }

    private static Stream<Piece> messagesIn(Piece element) {
        Piece payload = element.unwrapped();
        return element.shape == Shape.JSON_OBJECT && payload.shape == Shape.ARRAY
                ? payload.parts.stream().flatMap(Outline::messagesIn)
                : Stream.of(element);
    }

    private void write(Piece piece, Set<Piece> blanked, ByteArrayOutputStream out) {
        if (blanked.contains(piece)) {
            out.writeBytes(piece.blank);
            return;
        }
        int at = piece.start;
        boolean anyKept = false;
        for (Piece part : piece.parts) {
            boolean leftOut = piece.shape == Shape.JSON_OBJECT && blanked.contains(part);
            // Ahead of the first member lies the brace, and ahead of each other a comma.
            if (at == piece.start || (anyKept && !leftOut)) {
                out.write(bytes, at, part.start - at);
            }
            if (!leftOut) {
                write(part, blanked, out);
                anyKept = true;
            }
            at = part.end;
        }
        out.write(bytes, at, piece.end - at);
    }
}
