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
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Fetches and registers schemas, without a cache. A schema counts as absent only if the registry itself says so. Any
 * other failure is a {@link RegistryDown} or a {@link Refusal}, so that no good record is rejected for it.
 */
public final class SchemaRegistry {
    public static final String AVRO = "AVRO";

    private static final Set<String> ENCRYPTING_RULES = Set.of("ENCRYPT", "ENCRYPT_PAYLOAD");

    /** The start of a subject's name that says its context, as in {@code :.staging:orders-value}. */
    private static final Pattern CONTEXT = Pattern.compile(":\\.[^:]*:");

    private final RegistryHttp http;

    /**
     * A schema as its writer registered it.
     *
     * @param type {@code AVRO}, {@code JSON} or {@code PROTOBUF}
     * @param texts those that it refers to, each after its own references, and then itself
     * @param encrypted whether its rules have the writer encrypt some fields, or the whole record
     */
    public record Registered(String type, List<String> texts, boolean encrypted) {}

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

    /**
     * Null if the registry lacks the schema. A reference that it lacks is left out, for the parser to name.
     *
     * @param subject where the schema is expected. Each context of a registry numbers its schemas on its own, and the
     *     registry takes the context that has this id under this subject, or else the default one.
     */
    public @Nullable Registered fetch(SchemaId id, String subject) {
        if (id instanceof SchemaId.Numbered numbered && numbered.number() < 0) {
            return null;
        }
        String path = id instanceof SchemaId.Guid
                ? "/schemas/guids/" + id
                : "/schemas/ids/" + id + "?subject=" + encode(subject);
        Answer answer = http.ask(path, null);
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
        return new Registered(type, texts, encrypts(answer.body().path("ruleSet")));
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

    /** A name can be defined only once, so of several references to one name the first counts, as in Confluent's client. */
    private void gather(Answer schema, List<String> texts, Set<String> names) {
        String text = member(schema, "schema").asText();
        for (JsonNode reference : schema.body().path("references")) {
            if (names.add(reference.path("name").asText())) {
                String subject = inContextOf(schema, reference.path("subject").asText());
                Answer referred = http.ask(
                        pathOf(subject) + "/versions/"
                                + reference.path("version").asInt() + "?deleted=true",
                        null);
                if (!referred.isAbsent()) {
                    gather(referred, texts, names);
                }
            }
        }
        texts.add(text);
    }

    /** A reference that names no context means that of the schema which holds it. */
    private static String inContextOf(Answer schema, String subject) {
        Matcher context = CONTEXT.matcher(schema.body().path("subject").asText());
        return context.lookingAt() && !CONTEXT.matcher(subject).lookingAt() ? context.group() + subject : subject;
    }

    private static boolean encrypts(JsonNode ruleSet) {
        for (JsonNode rules : ruleSet) {
            for (JsonNode rule : rules) {
                if (ENCRYPTING_RULES.contains(rule.path("type").asText())
                        && !rule.path("disabled").asBoolean()) {
                    return true;
                }
            }
        }
        return false;
    }

    private static String pathOf(String subject) {
        return "/subjects/" + encode(subject);
    }

    private static String encode(String subject) {
        return URLEncoder.encode(subject, UTF_8).replace("+", "%20");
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
