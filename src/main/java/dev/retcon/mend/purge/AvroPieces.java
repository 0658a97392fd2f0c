package dev.retcon.mend.purge;

import dev.retcon.engine.text.ByteBuilder;
import dev.retcon.mend.purge.Outline.Piece;
import dev.retcon.mend.purge.Outline.Shape;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/** Finds the pieces of an Avro value. Each one's blank still fits the writer's schema. */
final class AvroPieces {
    private final byte[] bytes;
    private final ByteArrayInputStream in;
    private final BinaryDecoder decoder;

    AvroPieces(byte[] bytes, int start) {
        this.bytes = bytes;
        in = new ByteArrayInputStream(bytes, start, bytes.length - start);
        decoder = DecoderFactory.get().directBinaryDecoder(in, null);
    }

    Piece read(String name, Schema schema) throws IOException {
        int start = position();
        List<Piece> parts = new ArrayList<>(0);
        switch (schema.getType()) {
            case UNION -> {
                return union(name, schema);
            }
            case RECORD -> {
                ByteArrayOutputStream blank = new ByteArrayOutputStream();
                for (Schema.Field field : schema.getFields()) {
                    Piece part = read(field.name(), field.schema());
                    parts.add(part);
                    blank.writeBytes(part.blank());
                }
                return new Piece(name, start, position(), Shape.OTHER, blank.toByteArray(), parts);
            }
            case ARRAY -> {
                for (long left = decoder.readArrayStart(); left > 0; left = left > 1 ? left - 1 : decoder.arrayNext()) {
                    parts.add(read("", schema.getElementType()));
                }
                return new Piece(name, start, position(), Shape.ARRAY, zero(schema), parts);
            }
            case MAP -> {
                for (long left = decoder.readMapStart(); left > 0; left = left > 1 ? left - 1 : decoder.mapNext()) {
                    parts.add(read(decoder.readString(), schema.getValueType()));
                }
                return new Piece(name, start, position(), Shape.OTHER, zero(schema), parts);
            }
            default -> {
                GenericDatumReader.skip(schema, decoder);
                return new Piece(name, start, position(), Shape.OTHER, zero(schema), parts);
            }
        }
    }

    /** Its blank is null if it can be, and else the blank of the branch that it has. */
    private Piece union(String name, Schema union) throws IOException {
        int start = position();
        int index = decoder.readIndex();
        if (index < 0 || index >= union.getTypes().size()) {
            throw new IOException("no branch of its union");
        }
        Piece branch = read(name, union.getTypes().get(index));
        Integer nothing = union.getIndexNamed(Schema.Type.NULL.getName());
        byte[] blank = nothing != null
                ? new ByteBuilder(2).addZigzag(nothing).toBytes()
                : new ByteBuilder(2).addZigzag(index).add(branch.blank()).toBytes();
        return new Piece(name, start, branch.end(), branch.shape(), blank, branch.parts());
    }

    private static byte[] zero(Schema schema) {
        return switch (schema.getType()) {
            case NULL -> new byte[0];
            case FLOAT -> new byte[Float.BYTES];
            case DOUBLE -> new byte[Double.BYTES];
            case FIXED -> new byte[schema.getFixedSize()];
            // A decimal needs one byte.
            case BYTES -> new byte[] {2, 0};
            default -> new byte[1];
        };
    }

    private int position() {
        return bytes.length - in.available();
    }
}
