package dev.retcon.config.crm;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** HubSpot's objects. Its generic events give a type id, and its older ones give a name. */
public final class HubSpotObjects {
    public static final String WANTED =
            "one of HubSpot's objects, such as contact or line_item, or a type id such as 2-3508482";

    private static final String STANDARD = """
            contact 0-1, company 0-2, deal 0-3, ticket 0-5, product 0-7, line_item 0-8, conversation 0-11, quote 0-14,
            communication 0-18, feedback_submission 0-19, task 0-27, note 0-46, meeting 0-47, meeting_event 0-47,
            call 0-48, email 0-49, invoice 0-53, marketing_event 0-54, quote_template 0-64, subscription 0-69,
            goal 0-74, goal_target 0-74, discount 0-84, fee 0-85, tax 0-86, payment 0-101, commerce_payment 0-101,
            user 0-115, postal_mail 0-116, order 0-123, lead 0-136, cart 0-142, partner_client 0-145, service 0-162,
            course 0-410, listing 0-420, appointment 0-421, project 0-970""";

    private static final Map<String, String> TYPE_IDS = new HashMap<>();
    private static final Map<String, String> NAMES = new HashMap<>();

    static {
        for (String entry : STANDARD.split(",\\s", -1)) {
            String[] nameAndId = entry.split(" ", 2);
            TYPE_IDS.put(plain(nameAndId[0]), nameAndId[1]);
            NAMES.putIfAbsent(nameAndId[1], nameAndId[0]);
        }
    }

    private HubSpotObjects() {}

    /** The type id of an input's {@code object}, or null if it is unknown. As in HubSpot's API, it may be a plural. */
    public static @Nullable String ofSetting(String object) {
        String name = plain(object);
        if (name.matches("\\d+-\\d+")) {
            return name;
        }
        return Stream.of(
                        name, name.replaceFirst("s$", ""), name.replaceFirst("es$", ""), name.replaceFirst("ies$", "y"))
                .map(TYPE_IDS::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    public static @Nullable String ifKnown(String object) {
        return ofSetting(object) == null ? null : object;
    }

    /** The type id for what an event calls its object, which may be a type id already. */
    public static String ofEvent(String object) {
        String name = plain(object);
        return TYPE_IDS.getOrDefault(name, name);
    }

    /** The name of a standard object. A custom one has only its type id. */
    public static String nameOf(String typeId) {
        return NAMES.getOrDefault(typeId, typeId);
    }

    private static String plain(String name) {
        return name.toLowerCase(Locale.ROOT).replace("_", "").replace(" ", "");
    }
}
