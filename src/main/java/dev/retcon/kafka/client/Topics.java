package dev.retcon.kafka.client;

import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.MAX_MESSAGE_BYTES_CONFIG;

import dev.retcon.config.Job;
import dev.retcon.engine.model.Refusal;
import dev.retcon.output.Subjects;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.admin.TopicListing;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.utils.Utils;

/** Checks a job's topics and creates those that are missing. It never alters one. */
public final class Topics {
    private static final Duration SPREADING = Duration.ofSeconds(20);

    private final Admin admin;
    private final int maxRequestBytes;

    /**
     * A topic that exists.
     *
     * @param settings empty for an input whose settings the user may not see
     */
    public record Found(TopicFacts facts, Map<String, String> settings) {}

    private Topics(Admin admin, Job job) {
        this.admin = admin;
        this.maxRequestBytes = Clients.maxRequestBytes(job.kafka());
    }

    /** Checks the connections, the rights and the topics, creates missing topics and schemas, and describes the topics. */
    public static Map<String, TopicFacts> prepare(Job job) {
        Subjects.prepare(job);
        return factsOf(withTopics(job, topics -> {
            Rights.check(topics.admin, job);
            return topics.findOrCreate(TopicUse.of(job));
        }));
    }

    /** Prepares one input or the orders alone, for a user who only writes there. */
    public static TopicFacts prepareInput(Job job, String topic) {
        List<TopicUse> uses = useOf(job, topic);
        return Objects.requireNonNull(
                        withTopics(job, topics -> topics.findOrCreate(uses)).get(topic))
                .facts();
    }

    /**
     * Checks the topics that exist and describes them. It changes nothing. A broker that is away gives Kafka's own
     * exception, since a running job asks too, and must try again.
     */
    public static Map<String, TopicFacts> inspect(Job job) {
        try (Admin admin = Clients.admin(job.kafka())) {
            return factsOf(new Topics(admin, job).find(TopicUse.of(job)));
        }
    }

    /** The ids of all topics on the broker, by name. Kafka's own are left out. */
    public static Map<String, String> all(Job job) {
        try (Admin admin = Clients.admin(job.kafka())) {
            return Answers.await(admin.listTopics().listings()).stream()
                    .collect(Collectors.toMap(
                            TopicListing::name, topic -> topic.topicId().toString()));
        }
    }

    /** Describes one topic of the job, if it exists. */
    public static Optional<Found> describe(Job job, String topic) {
        return Optional.ofNullable(
                withTopics(job, topics -> topics.find(useOf(job, topic))).get(topic));
    }

    /** Refuses what {@link #prepare} would refuse, but changes nothing. A missing topic has no entry. */
    public static Map<String, Found> rehearse(Job job) {
        return withTopics(job, topics -> {
            Rights.check(topics.admin, job);
            Map<String, Found> found = topics.find(TopicUse.of(job));
            new MissingTopics(topics.admin, missing(TopicUse.of(job), found)).rehearse();
            return found;
        });
    }

    private static List<TopicUse> useOf(Job job, String topic) {
        return TopicUse.of(job).stream()
                .filter(use -> use.topic().equals(topic))
                .toList();
    }

    private static <T> T withTopics(Job job, Function<Topics, T> work) {
        BrokerFaults.checkConnection(job.kafka());
        return BrokerFaults.guard(job.kafka(), () -> {
            try (Admin admin = Clients.admin(job.kafka())) {
                return work.apply(new Topics(admin, job));
            }
        });
    }

    private Map<String, Found> findOrCreate(List<TopicUse> uses) {
        Map<String, Found> found = find(uses);
        List<TopicUse> created = missing(uses, found);
        new MissingTopics(admin, created).create();
        // The brokers hear of a new topic a moment after the controller has answered.
        long start = System.nanoTime();
        while (found.size() < uses.size()) {
            if (System.nanoTime() - start > SPREADING.toNanos()) {
                throw new TimeoutException("The new topics did not appear");
            }
            Utils.sleep(20);
            found.putAll(find(missing(uses, found)));
        }
        created.forEach(use -> awaitLeaders(use.topic(), Objects.requireNonNull(found.get(use.topic()))));
        return found;
    }

    /**
     * A new partition is described before its leader serves it. A producer that starts in between can have its first
     * batch refused and its second taken, and then never gets the first one in. Only a leader can list offsets.
     */
    private void awaitLeaders(String name, Found topic) {
        Offsets.list(
                admin,
                Offsets.partitions(name, topic.facts().partitions()),
                OffsetSpec.latest(),
                IsolationLevel.READ_UNCOMMITTED);
    }

    private Map<String, Found> find(List<TopicUse> uses) {
        Map<String, Found> found = new LinkedHashMap<>();
        List<String> faults = new ArrayList<>();
        for (TopicUse use : uses) {
            find(use, faults).ifPresent(topic -> found.put(use.topic(), topic));
        }
        if (!faults.isEmpty()) {
            throw new Refusal(String.join("\n", faults));
        }
        return found;
    }

    private Optional<Found> find(TopicUse use, List<String> faults) {
        TopicDescription description;
        Map<String, String> settings;
        try {
            description = Answers.await(admin.describeTopics(List.of(use.topic()))
                    .topicNameValues()
                    .values()
                    .iterator()
                    .next());
            settings = settings(use);
        } catch (UnknownTopicOrPartitionException e) {
            return Optional.empty();
        } catch (TopicAuthorizationException e) {
            faults.add(Rights.askFor(List.of(Rights.onTopic(use.rights(), use))));
            return Optional.empty();
        }
        String limit = settings.get(MAX_MESSAGE_BYTES_CONFIG);
        int messageBytes = limit == null ? MissingTopics.KAFKA_MESSAGE_BYTES : Integer.parseInt(limit);
        faults.addAll(use.faults(
                description.partitions().size(),
                settings.getOrDefault(CLEANUP_POLICY_CONFIG, ""),
                messageBytes,
                maxRequestBytes));
        TopicFacts facts = new TopicFacts(
                description.topicId().toString(),
                description.partitions().size(),
                TopicUse.recordBytesWithin(Math.min(messageBytes, maxRequestBytes)));
        return Optional.of(new Found(facts, settings));
    }

    private Map<String, String> settings(TopicUse use) {
        try {
            return settings(admin, use.topic());
        } catch (TopicAuthorizationException e) {
            if (use.role() != TopicUse.Role.INPUT) {
                throw e;
            }
            return Map.of();
        }
    }

    public static Map<String, String> settings(Admin admin, String topic) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        return valuesOf(Objects.requireNonNull(
                Answers.await(admin.describeConfigs(List.of(resource)).all()).get(resource)));
    }

    static Map<String, String> valuesOf(Config config) {
        return config.entries().stream()
                .filter(entry -> entry.value() != null)
                .collect(Collectors.toMap(ConfigEntry::name, ConfigEntry::value));
    }

    private static List<TopicUse> missing(List<TopicUse> uses, Map<String, Found> found) {
        return uses.stream().filter(use -> !found.containsKey(use.topic())).toList();
    }

    private static Map<String, TopicFacts> factsOf(Map<String, Found> found) {
        Map<String, TopicFacts> facts = new LinkedHashMap<>();
        found.forEach((name, topic) -> facts.put(name, topic.facts()));
        return facts;
    }
}
