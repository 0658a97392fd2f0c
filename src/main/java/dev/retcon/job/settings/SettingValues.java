package dev.retcon.job.settings;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.StdDelegatingSerializer;
import com.fasterxml.jackson.databind.util.StdConverter;
import dev.retcon.state.Documents;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A group of settings, such as those of one input, by their names in the job file. Each value is the JSON of the object
 * that the parsed job holds, so {@link #get} gives that object back.
 *
 * <p>Formats 1 and 2 stored each value as text, which cannot always be parsed: {@code [a, b]} may be two names or one.
 * Such a group stays text, and a typed value is compared with it by spelling it as {@link OldSpelling} says. So use
 * {@link #sameAs} and not {@code equals} to ask whether settings were edited.
 */
public final class SettingValues {
    /** Stands for settings that nothing has recorded. It differs from those of every input. */
    static final SettingValues UNKNOWN = new SettingValues(Map.of(), false);

    /** The one member of a typed group's document. In a group of text, no member is an object. */
    private static final String TYPED = "typed";

    /** Equal values must give equal JSON, so sets are sorted, and a method such as {@code isHashed} is no member. */
    private static final ObjectMapper MAPPER = Documents.mapper()
            .visibility(PropertyAccessor.IS_GETTER, Visibility.NONE)
            .addModule(new SimpleModule().addSerializer(Set.class, new StdDelegatingSerializer(new InOrder())))
            .build();

    private final Map<String, JsonNode> values;
    private final boolean typed;

    private SettingValues(Map<String, JsonNode> values, boolean typed) {
        this.values = new TreeMap<>(values);
        this.typed = typed;
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static SettingValues fromDocument(JsonNode document) {
        boolean typed = document.path(TYPED).isObject();
        Map<String, JsonNode> values = new HashMap<>();
        (typed ? document.get(TYPED) : document).forEachEntry(values::put);
        return new SettingValues(values, typed);
    }

    @JsonValue
    Object toDocument() {
        return typed ? Map.of(TYPED, values) : values;
    }

    public boolean has(String name) {
        return values.containsKey(name);
    }

    /** Whether a setting has this value. Unlike {@link #get}, it also answers for a group of text. */
    public boolean is(String name, Object value) {
        return !changedIn(new Builder().put(name, value).build()).contains(name);
    }

    /** Whether {@link #get} can be used, which it cannot for what formats 1 and 2 stored. */
    public boolean isTyped() {
        return typed;
    }

    /** The value of a setting, or empty where it is unset. */
    public <T> Optional<T> get(String name, TypeReference<T> type) {
        if (!typed) {
            throw new IllegalStateException("An earlier release stored " + name + " as text");
        }
        return Optional.ofNullable(values.get(name)).map(value -> MAPPER.convertValue(value, type));
    }

    /** The values of the settings whose names start with a prefix, by the rest of those names. */
    <T> Map<String, T> allUnder(String prefix, TypeReference<T> type) {
        Map<String, T> found = new HashMap<>();
        values.keySet().stream()
                .filter(name -> name.startsWith(prefix))
                .forEach(name -> found.put(
                        name.substring(prefix.length()), get(name, type).orElseThrow()));
        return found;
    }

    public boolean sameAs(SettingValues other) {
        return changedIn(other).isEmpty();
    }

    /** The names of the settings that the other group has with another value, or that only one of them has, sorted. */
    List<String> changedIn(SettingValues other) {
        Map<String, ?> mine = typed && other.typed ? values : asText();
        Map<String, ?> theirs = typed && other.typed ? other.values : other.asText();
        Set<String> names = new TreeSet<>(mine.keySet());
        names.addAll(theirs.keySet());
        names.removeIf(name -> Objects.equals(mine.get(name), theirs.get(name)));
        return new ArrayList<>(names);
    }

    /** The group as formats 1 and 2 stored it. */
    Map<String, String> asText() {
        Map<String, String> texts = new HashMap<>();
        values.forEach((name, value) -> texts.put(name, typed ? OldSpelling.of(name, value) : value.asText()));
        return texts;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SettingValues group && typed == group.typed && values.equals(group.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    @Override
    public String toString() {
        return values.toString();
    }

    /** Gathers a typed group. */
    static final class Builder {
        private final Map<String, JsonNode> values = new HashMap<>();

        /**
         * Leaves out null, false and what is empty. A setting that a later release adds is then absent until a job file
         * uses it, just as it is in what earlier releases stored.
         */
        Builder put(String name, @Nullable Object value) {
            boolean unset = Boolean.FALSE.equals(value)
                    || (value instanceof Collection<?> items && items.isEmpty())
                    || (value instanceof Map<?, ?> entries && entries.isEmpty());
            return unset ? this : putEvenIfEmpty(name, value);
        }

        /** Leaves out only null. It is for a setting where empty is not the same as unset, or was always stored. */
        Builder putEvenIfEmpty(String name, @Nullable Object value) {
            if (value != null) {
                // Parsed from its bytes, as a stored value is: Jackson tells a small long from the int that it reads.
                values.put(name, Documents.read(Documents.write(MAPPER.valueToTree(value)), JsonNode.class));
            }
            return this;
        }

        SettingValues build() {
            return new SettingValues(values, true);
        }
    }

    private static final class InOrder extends StdConverter<Set<?>, List<?>> {
        @Override
        public List<?> convert(Set<?> set) {
            return set.stream().sorted().toList();
        }
    }
}
