package dev.retcon.input.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.retcon.config.RegistrySettings;
import dev.retcon.engine.model.Refusal;
import dev.retcon.input.registry.RegistryHttp.Answer;
import java.net.HttpURLConnection;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Fetches and registers schemas, without a cache. A schema counts as absent only if the registry itself says so. Any
 * other failure is a {@link RegistryDown} or a {@link Refusal}, so that no good record is rejected for it.
 */
public final class SchemaRegistry {
    public static final String AVRO = "AVRO";

    private final RegistryHttp http;

    /**
     * A schema as its writer registered it.
     *
     * @param type {@code AVRO}, {@code JSON} or {@code PROTOBUF}
     * @param texts those that it refers to, each after its own references, and then itself
     */
    public record Registered(String type, List<String> texts) {}

    public SchemaRegistry(RegistrySettings settings) {
        http = new RegistryHttp(settings);
    }

    /** Checks that the url is a registry's, and that it takes the login. */
    public void greet() {
        Answer answer = http.ask("/schemas/types", null);
        if (!answer.isOk() || !answer.body().isArray()) {
            throw unexpected(answer);
        }
    }

    /** Null if the registry lacks it. A reference that it lacks is left out, for the parser to name. */
    public @Nullable Registered fetch(SchemaId id) {
        if (id instanceof SchemaId.Numbered numbered && numbered.number() < 0) {
            return null;
        }
        Answer answer = http.ask((id instanceof SchemaId.Guid ? "/schemas/guids/" : "/schemas/ids/") + id, null);
        if (id instanceof SchemaId.Guid && answer.status() == HttpURLConnection.HTTP_NOT_FOUND) {
            // An older registry has no path for GUIDs. A wrong url gives the same 404, so the greeting rules that out.
            greet();
            return null;
        }
        if (answer.isAbsent()) {
            return null;
        }
        String type = answer.body().path("schemaType").asText(AVRO);
        List<String> texts = new ArrayList<>();
        gather(answer, texts, new HashSet<>());
        return new Registered(type, texts);
    }

    /** Null if the subject lacks this Avro schema. */
    public SchemaId.@Nullable Numbered find(String subject, String schema) {
        Answer answer = http.ask(pathOf(subject), schema);
        return answer.isAbsent() ? null : idIn(answer);
    }

    /** Registers a schema unless the subject has it already, so a user who may only read can use one that is there. */
    public SchemaId.Numbered register(String subject, String schema) {
        SchemaId.Numbered known = find(subject, schema);
        if (known != null) {
            return known;
        }
        Answer answer = http.ask(pathOf(subject) + "/versions", schema);
        if (answer.status() == HttpURLConnection.HTTP_CONFLICT || answer.status() == 422) {
            throw misfit(subject, answer.toString());
        }
        return idIn(answer);
    }

    /** Refuses a new schema that the subject would not take, and changes nothing. */
    public void rehearse(String subject, String schema) {
        Answer answer = http.ask("/compatibility" + pathOf(subject) + "/versions/latest", schema);
        if (!answer.isAbsent() && !member(answer, "is_compatible").asBoolean()) {
            throw misfit(subject, "it is incompatible with the latest version");
        }
    }

    private void gather(Answer schema, List<String> texts, Set<String> seen) {
        String text = member(schema, "schema").asText();
        for (JsonNode reference : schema.body().path("references")) {
            String path = pathOf(reference.path("subject").asText()) + "/versions/"
                    + reference.path("version").asInt() + "?deleted=true";
            Answer referred = seen.add(path) ? http.ask(path, null) : null;
            if (referred != null && !referred.isAbsent()) {
                gather(referred, texts, seen);
            }
        }
        texts.add(text);
    }

    private static String pathOf(String subject) {
        return "/subjects/" + URLEncoder.encode(subject, UTF_8).replace("+", "%20");
    }

    private SchemaId.Numbered idIn(Answer answer) {
        return new SchemaId.Numbered(member(answer, "id").asInt());
    }

    private JsonNode member(Answer answer, String name) {
        if (!answer.isOk() || !answer.body().hasNonNull(name)) {
            throw unexpected(answer);
        }
        return answer.body().path(name);
    }

    private Refusal unexpected(Answer answer) {
        return new Refusal(http.settings().url() + " does not answer as a schema registry does (" + answer
                + "). Check the url under schema_registry. Apicurio's ends in a path such as /apis/ccompat/v7.");
    }

    private static Refusal misfit(String subject, String cause) {
        return new Refusal("The schema registry does not take the output's schema for the subject " + subject + " ("
                + cause + "). If the subject is left from another table, delete it, or name another topic.");
    }
}
