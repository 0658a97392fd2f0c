package dev.retcon.init;

import dev.retcon.config.ColumnType;
import dev.retcon.config.Input;
import dev.retcon.config.crm.Envelope;
import dev.retcon.engine.model.Reason;
import dev.retcon.engine.model.Refusal;
import dev.retcon.input.codec.Codec;
import dev.retcon.input.codec.JsonCodec;
import dev.retcon.input.codec.JsonReader;
import dev.retcon.input.codec.SchemaTypes;
import dev.retcon.input.files.FileRecords;
import dev.retcon.input.files.OpenFile;
import dev.retcon.input.files.RecordFiles;
import dev.retcon.input.files.Remarks;
import dev.retcon.input.format.Recognized;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.Fields;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads sample files, and sorts their rows by kind. Memory does not grow with the length of a file. */
public final class SampleFiles {
    private static final int MOST_KINDS = 200;

    private final List<Sample> all = new ArrayList<>();
    private final JsonCodec codec = new JsonCodec();
    private final JsonReader json = new JsonReader();
    private final List<String> timeFormats;
    private final Remarks remarks;

    public SampleFiles(List<String> timeFormats, Remarks remarks) {
        this.timeFormats = timeFormats;
        this.remarks = remarks;
    }

    /** @throws Refusal if the file cannot be read, or has no record */
    public void read(OpenFile file, RecordFiles reader) {
        OneFile reading = new OneFile(file.isStandardInput() ? "-" : file.label());
        reader.read(file.label(), file.content(), reading);
        if (reading.firstFault != null) {
            remarks.warning(file.label() + " has records that would be rejected, and that were left out: "
                    + reading.faults + " in all. " + reading.firstFault);
        }
        if (reading.samples.isEmpty()) {
            throw new Refusal(file.label() + " has no record to learn from. Give a file with some rows.");
        }
    }

    List<Sample> all() {
        return all;
    }

    /** Salesforce's schema also has its header, and compound fields, whose parts become the columns. HubSpot's has no property. */
    private static boolean isOfRow(String member, ColumnType type, Input.Format format) {
        return format == Input.Format.SALESFORCE
                ? type.kind() != ColumnType.Kind.JSON && !Envelope.SALESFORCE.has(member)
                : format != Input.Format.HUBSPOT;
    }

    /** The way through one file. */
    private final class OneFile implements FileRecords, Codec.Messages {
        private final String name;
        private final Map<Recognized, Sample> samples = new HashMap<>();
        private Map<String, ColumnType> schema = Map.of();
        private @Nullable Set<String> header;
        private @Nullable Character separator;
        private byte[] record = new byte[0];
        private long line;
        private long faults;
        private @Nullable String firstFault;

        OneFile(String name) {
            this.name = name;
        }

        @Override
        public void cells(List<String> names, char cellSeparator) {
            header = new LinkedHashSet<>(names);
            separator = cellSeparator;
        }

        @Override
        public void schema(Map<String, ColumnType> columns) {
            schema = columns;
        }

        @Override
        public void record(long start, byte[] bytes) {
            line = start;
            record = bytes;
            codec.read(bytes, this);
        }

        @Override
        public void message(Fields sent, Supplier<byte[]> bytes) {
            try {
                Recognized.unpack(sent, this::take);
            } catch (BadRecord fault) {
                bad(fault, record);
            }
        }

        /** A file of a known format may hold other messages, which the job would skip or reject. */
        private void take(Fields message) {
            Recognized kind = Recognized.of(message);
            Sample sample = samples.get(kind);
            if (sample == null && kind.equals(Recognized.PLAIN) && !samples.isEmpty()) {
                return;
            }
            boolean first = sample == null;
            if (sample == null) {
                sample = start(kind, message);
            }
            int known = sample.width();
            if (first) {
                declare(sample);
            }
            sample.add(message);
            if (!first && sample.width() > known) {
                declare(sample);
            }
        }

        private Sample start(Recognized kind, Fields message) {
            Sample sample = all.stream()
                    .filter(each -> goesOn(each, kind, message))
                    .findFirst()
                    .orElse(null);
            if (sample == null && all.size() == MOST_KINDS) {
                throw new Refusal("The samples are of more than " + MOST_KINDS
                        + " kinds, which is more than a job takes. Give fewer files.");
            }
            if (sample == null) {
                sample = new Sample(
                        kind,
                        header,
                        FieldHistory.hasFields(header == null ? message.namesAsSent() : header),
                        timeFormats);
                all.add(sample);
            }
            sample.startFile(name, separator);
            samples.put(kind, sample);
            return sample;
        }

        /** CSV files are of one kind if they have the same header, and JSON files if they have the same field for their time. */
        private boolean goesOn(Sample earlier, Recognized kind, Fields message) {
            if (!earlier.kind().equals(kind) || !Objects.equals(earlier.header(), header)) {
                return false;
            }
            List<FieldSample> times = TimeChoice.likeliest(earlier);
            return !earlier.isPlain()
                    || header != null
                    || times.isEmpty()
                    || times.stream().anyMatch(time -> message.get(time.name()) != null);
        }

        /** A schema or a header also names the fields that have no value in any row. */
        private void declare(Sample sample) {
            if (sample.isFieldHistory()) {
                return;
            }
            if (header != null) {
                header.forEach(sample::field);
                return;
            }
            Map<String, ColumnType> columns = schema.isEmpty() ? SchemaTypes.ofConnect(json.read(record)) : schema;
            columns.forEach((column, type) -> {
                if (isOfRow(column, type, sample.kind().format())) {
                    sample.field(column).declare(type);
                }
            });
        }

        @Override
        public void bad(BadRecord fault, byte[] bytes) {
            bad(line, fault.reason(), fault.message(), bytes);
        }

        @Override
        public void bad(long start, Reason reason, String message, byte[] bytes) {
            if (faults++ == 0) {
                firstFault = "On line " + start + ", " + message + ".";
            }
        }

        @Override
        public void tombstone() {}

        @Override
        public void header(Optional<String> doubt) {}

        @Override
        public void remark(String text) {
            remarks.warning(text);
        }
    }
}
