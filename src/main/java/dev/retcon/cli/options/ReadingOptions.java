package dev.retcon.cli.options;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.cli.console.WrongCall;
import dev.retcon.config.Table;
import dev.retcon.input.files.CsvOptions;
import dev.retcon.input.files.RecordFiles;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how to read files. */
public final class ReadingOptions {
    @Option(names = "--set", paramLabel = "FIELD=VALUE", description = "Add a field to each record. May be repeated.")
    private List<String> set = new ArrayList<>();

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            description = "Of files without a byte order mark, such as windows-1252. The default is UTF-8.")
    private String encoding = "UTF-8";

    @Option(
            names = "--header",
            paramLabel = "A,B,C",
            description = "The names of the cells, for CSV files without a header row.")
    private @Nullable String header;

    @Option(
            names = "--escape",
            paramLabel = "CHAR",
            description = "What a CSV file puts before a quote that is text, such as a backslash.")
    private @Nullable Character escape;

    /** As {@link RecordFiles} takes them. */
    public RecordFiles reader(List<Table> tables, String topic, boolean force) {
        CsvOptions csv = new CsvOptions(header == null ? List.of() : List.of(header.split(",", -1)), escape);
        return new RecordFiles(tables, topic, addedFields(), charset(), csv, force);
    }

    /** The options that were given, for another command that reads the same files. */
    public List<String> asGiven() {
        List<String> words = new ArrayList<>();
        set.forEach(field -> words.addAll(List.of("--set", field)));
        if (!charset().equals(UTF_8)) {
            words.addAll(List.of("--encoding", encoding));
        }
        if (header != null) {
            words.addAll(List.of("--header", header));
        }
        if (escape != null) {
            words.addAll(List.of("--escape", escape.toString()));
        }
        return words;
    }

    /** Finds a mistake in the options or the files before the first file is used. */
    public void check(List<String> files) {
        addedFields();
        charset();
        if (Collections.frequency(files, FileArguments.STANDARD_INPUT) > 1) {
            throw new WrongCall("Standard input ('-') can be read only once.");
        }
        files.forEach(FileArguments::check);
    }

    private Map<String, String> addedFields() {
        Map<String, String> fields = new LinkedHashMap<>();
        for (String given : set) {
            String[] parts = given.split("=", 2);
            if (parts.length < 2 || parts[0].isBlank()) {
                throw new WrongCall("--set needs FIELD=VALUE, with no space around the '=', as in --set "
                        + (parts[0].isBlank() ? "season=2024." : parts[0] + "=VALUE."));
            }
            fields.put(parts[0], parts[1]);
        }
        return fields;
    }

    private Charset charset() {
        try {
            return Charset.forName(encoding);
        } catch (IllegalArgumentException unknown) {
            throw new WrongCall("--encoding " + encoding
                    + " is not known. Give a name such as windows-1252, windows-1250, ISO-8859-1 or Shift_JIS.");
        }
    }
}
