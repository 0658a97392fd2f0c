package dev.retcon.input.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.ColumnType;
import dev.retcon.engine.model.Reason;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/** Takes the records of a file, in order. Lines count from 1, and a record's line is the one on which it starts. */
public interface FileRecords {
    /** What is passed on of something that is no record. */
    static byte[] excerpt(String text) {
        return StringUtils.left(text, 64 << 10).getBytes(UTF_8);
    }
    /** One JSON object, in UTF-8. */
    void record(long line, byte[] json);

    /** A part of the file that is no record. Of a long one, {@code bytes} holds only the start. */
    void bad(long line, Reason reason, String message, byte[] bytes);

    /** Comes ahead of a CSV file's records, with what looks wrong about its header if anything does. */
    void header(Optional<String> doubt);

    /** Comes ahead of a CSV file's records, with the names of its cells. */
    default void cells(List<String> names, char separator) {}

    /** Comes ahead of the records of an Avro or Parquet file, with the columns that its schema gives. */
    default void schema(Map<String, ColumnType> columns) {}

    /** Tells the user of a part of the file that was passed over, and is no fault. */
    void remark(String text);
}
