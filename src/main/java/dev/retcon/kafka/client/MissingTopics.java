package dev.retcon.kafka.client;

import dev.retcon.engine.model.Refusal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.CreateTopicsResult;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicExistsException;

/** Creates topics, or tells the user what to ask of whoever may. */
final class MissingTopics {
    /** Kafka's default for {@code max.message.bytes}. */
    static final int KAFKA_MESSAGE_BYTES = 1_048_588;

    private final Admin admin;
    private final List<TopicUse> uses;

    MissingTopics(Admin admin, List<TopicUse> uses) {
        this.admin = admin;
        this.uses = uses;
    }

    void create() {
        request(new CreateTopicsOptions()).forEach(Notices::tell);
    }

    /** Refuses where {@link #create} would. */
    void rehearse() {
        request(new CreateTopicsOptions().validateOnly(true));
    }

    /** Asks for less in each round, of a broker whose policy refuses. Returns what had to be given up. */
    private List<String> request(CreateTopicsOptions options) {
        if (uses.isEmpty()) {
            return List.of();
        }
        Map<String, String> defaults = defaults();
        Map<String, String> refused = new TreeMap<>();
        Map<String, String> concessions = new TreeMap<>();
        List<TopicUse> left = uses;
        for (int round = 0; !left.isEmpty(); round++) {
            Map<TopicUse, NewTopic> asked = new LinkedHashMap<>();
            for (TopicUse use : left) {
                asked.put(use, use.offers(defaults).get(round));
            }
            Map<String, ApiException> faults = faults(admin.createTopics(asked.values(), options));
            left = new ArrayList<>();
            for (TopicUse use : asked.keySet()) {
                ApiException fault = faults.get(use.topic());
                List<NewTopic> offers = use.offers(defaults);
                if (fault != null && !(fault instanceof AuthorizationException) && round + 1 < offers.size()) {
                    left.add(use);
                    concessions.put(use.topic(), concession(offers.get(0), offers.get(round + 1)));
                } else if (fault != null) {
                    refused.put(use.topic(), String.valueOf(fault.getMessage()));
                }
            }
        }
        if (!refused.isEmpty()) {
            throw new Refusal(whatToAskFor(refused, defaults));
        }
        return List.copyOf(concessions.values());
    }

    private static Map<String, ApiException> faults(CreateTopicsResult answers) {
        Map<String, ApiException> faults = new TreeMap<>();
        answers.values().forEach((topic, answer) -> {
            try {
                // Another command may have been quicker. The topic is checked afterwards like any other.
                Answers.awaitUnless(TopicExistsException.class, answer);
            } catch (RetriableException e) {
                throw e;
            } catch (ApiException e) {
                faults.put(topic, e);
            }
        });
        return faults;
    }

    private static String concession(NewTopic wished, NewTopic granted) {
        return "The broker refused " + wished.configs() + " for the topic " + wished.name() + ", which has "
                + granted.configs() + " instead. `retcon check` says where that matters.";
    }

    /** A rehearsed creation tells the broker's defaults, with no right on the cluster. */
    private Map<String, String> defaults() {
        NewTopic plain = new NewTopic(uses.get(0).topic(), Optional.empty(), Optional.empty());
        try {
            return Topics.valuesOf(
                    Answers.await(admin.createTopics(List.of(plain), new CreateTopicsOptions().validateOnly(true))
                            .config(plain.name())));
        } catch (RetriableException e) {
            throw e;
        } catch (ApiException e) {
            return Map.of();
        }
    }

    private String whatToAskFor(Map<String, String> refused, Map<String, String> defaults) {
        StringBuilder message = new StringBuilder("Retcon may not create the topics that it needs (")
                .append(String.join(" ", refused.values().stream().distinct().toList()))
                .append(") Ask for the right to Create them, or for these topics, settings and rights:");
        for (TopicUse use : uses) {
            if (refused.containsKey(use.topic())) {
                NewTopic topic = use.offers(defaults).get(0);
                message.append("\n  ").append(use.topic()).append(": ");
                if (use.role() == TopicUse.Role.COMMITS || use.role() == TopicUse.Role.ORDERS) {
                    message.append("one partition, ");
                }
                topic.configs().forEach((name, value) -> message.append(name + "=" + value + ", "));
                message.append("with the rights ").append(Rights.names(use.rights()));
                if (use.role() != TopicUse.Role.INPUT
                        && topic.configs().containsKey(TopicConfig.MAX_MESSAGE_BYTES_CONFIG)) {
                    message.append(" (a lower max_row_bytes needs smaller messages)");
                }
            }
        }
        return message.toString();
    }
}
