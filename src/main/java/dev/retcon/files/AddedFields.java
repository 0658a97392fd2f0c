package dev.retcon.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.retcon.model.JsonText;
import dev.retcon.model.Reason;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Sets text fields in each record, and leaves the bytes of its other fields as they are. */
final class AddedFields implements FileRecords {
    private record Member(String name, int start, int valueStart, int end) {}

    private final Map<String, String> fields;
    private final byte[] added;
    private final FileRecords out;

    AddedFields(Map<String, String> fields, FileRecords out) {
        this.fields = fields;
        this.added = fields.entrySet().stream()
                .sorted(Map.Entry.comparingByKey())
                .map(field -> JsonText.quote(field.getKey()) + ":" + JsonText.quote(field.getValue()))
                .collect(Collectors.joining(","))
                .getBytes(UTF_8);
        this.out = out;
    }

    @Override
    public void record(long line, byte[] json) {
        ByteArrayOutputStream result = new ByteArrayOutputStream(json.length + added.length + 1);
        try {
            write(json, 0, json.length, result);
        } catch (JsonProcessingException e) {
            out.bad(line, Reason.OVER_LIMIT, Json.OVER_LIMIT, json);
            return;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        out.record(line, result.toByteArray());
    }

    @Override
    public void bad(long line, Reason reason, String message, byte[] bytes) {
        out.bad(line, reason, message, bytes);
    }

    @Override
    public void header(Optional<String> doubt) {
        out.header(doubt);
    }

    private void write(byte[] json, int from, int to, ByteArrayOutputStream result) throws IOException {
        List<Member> members = members(json, from, to);
        if (members.size() == 2
                && members.stream().anyMatch(member -> member.name().equals("schema"))) {
            for (Member member : members) {
                // Kafka Connect's wrapper is taken off before fields are looked up.
                if (member.name().equals("payload") && json[member.valueStart()] == '{') {
                    result.write(json, from, member.valueStart() - from);
                    write(json, member.valueStart(), member.end(), result);
                    result.write(json, member.end(), to - member.end());
                    return;
                }
            }
        }
        result.write('{');
        for (Member member : members) {
            if (!fields.containsKey(member.name())) {
                result.write(json, member.start(), member.end() - member.start());
                result.write(',');
            }
        }
        result.writeBytes(added);
        result.write('}');
    }

    private static List<Member> members(byte[] json, int from, int to) throws IOException {
        List<Member> members = new ArrayList<>();
        try (JsonParser parser = Json.PARSERS.createParser(json, from, to - from)) {
            parser.nextToken();
            parser.nextToken();
            while (parser.currentToken() == JsonToken.FIELD_NAME) {
                String name = parser.currentName();
                int start = from + tokenStart(parser);
                parser.nextToken();
                int valueStart = from + tokenStart(parser);
                parser.skipChildren().nextToken();
                int end = from + tokenStart(parser);
                while (json[end - 1] == ',' || Window.isBlank(json[end - 1]) || Window.isLineEnd(json[end - 1])) {
                    end--;
                }
                members.add(new Member(name, start, valueStart, end));
            }
        }
        return members;
    }

    private static int tokenStart(JsonParser parser) {
        return (int) parser.currentTokenLocation().getByteOffset();
    }
}
