package dev.retcon.simulation;

import dev.retcon.engine.timeline.Paging;
import dev.retcon.reference.Event;
import dev.retcon.reference.Settings;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** What a test needs to write a script out, step by step. The first table is called {@code t}. */
abstract class WrittenScripts {
    final MemoryJob job = new MemoryJob(new Paging(4, 2, 0));
    Simulation simulation;
    Author author;

    void start(Settings settings) {
        simulation = new Simulation(job, settings, 1_750_000_000_000L);
        author = new Author(simulation, new Random(0));
    }

    /** To the topic {@code in}. */
    void send(String... events) {
        simulation.run(sending(events));
    }

    void sendTo(String topic, String... events) {
        simulation.run(sendingTo(topic, events));
    }

    Operation sending(String... events) {
        return sendingTo("in", events);
    }

    Operation sendingTo(String topic, String... events) {
        return author.send(
                Stream.of(events).map(json -> new Event(topic, 0, json)).toList());
    }

    List<String> current() {
        return simulation.tables.get("t").model().current();
    }
}
