package dev.retcon.kafka.client;

import dev.retcon.model.Refusal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.ApiException;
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
        request(new CreateTopicsOptions());
    }

    /** Refuses where {@link #create} would. */
    void rehearse() {
        request(new CreateTopicsOptions().validateOnly(true));
    }

    private void request(CreateTopicsOptions options) {
        if (uses.isEmpty()) {
            return;
        }
        Map<String, String> defaults = defaults();
        List<NewTopic> topics = uses.stream().map(use -> use.newTopic(defaults)).toList();
        Map<String, String> refused = new TreeMap<>();
        for (Map.Entry<String, KafkaFuture<Void>> answer :
                admin.createTopics(topics, options).values().entrySet()) {
            try {
                // Another command may have been quicker. The topic is checked afterwards like any other.
                Answers.awaitUnless(TopicExistsException.class, answer.getValue());
            } catch (RetriableException e) {
                throw e;
            } catch (ApiException e) {
                refused.put(answer.getKey(), String.valueOf(e.getMessage()));
            }
        }
        if (!refused.isEmpty()) {
            throw new Refusal(whatToAskFor(refused, defaults));
        }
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
                NewTopic topic = use.newTopic(defaults);
                message.append("\n  ").append(use.topic()).append(": ");
                if (use.role() == TopicUse.Role.COMMITS || use.role() == TopicUse.Role.ORDERS) {
                    message.append("one partition, ");
                }
                topic.configs().forEach((name, value) -> message.append(name + "=" + value + ", "));
                message.append("with the rights ").append(Rights.names(use.rights()));
            }
        }
        return message.toString();
    }
}
