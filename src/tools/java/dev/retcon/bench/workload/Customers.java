package dev.retcon.bench.workload;

import java.util.SplittableRandom;

/** Invented customers, and the changes that happen to them one after another. */
public final class Customers implements Population {
    private static final int ATTRIBUTES = Attribute.ALL.size();

    private final SplittableRandom random;
    private final int[] steps;
    private final short[] revisions;
    private int happened;

    Customers(int count, SplittableRandom random) {
        this.random = random;
        this.steps = new int[count];
        this.revisions = new short[count * ATTRIBUTES];
    }

    public static String id(int customer) {
        return "C" + (10_000_000 + customer);
    }

    @Override
    public int steps(int customer) {
        return steps[customer];
    }

    /** A customer's first event is whole, and each later one changes one or two attributes. */
    @Override
    public Event next(int customer) {
        int number = happened++;
        String id = id(customer);
        StringBuilder json = new StringBuilder(256).append("{\"id\":\"").append(id);
        json.append("\",\"ts\":").append(Event.timeOf(number));
        if (steps[customer]++ == 0) {
            Attribute.ALL.forEach(attribute -> append(json, attribute, attribute.value(customer, 0)));
        } else {
            int first = random.nextInt(ATTRIBUTES);
            change(json, customer, first);
            if (random.nextBoolean()) {
                change(json, customer, (first + random.nextInt(1, ATTRIBUTES)) % ATTRIBUTES);
            }
        }
        return new Event(number, id, json.append('}').toString());
    }

    private void change(StringBuilder json, int customer, int index) {
        Attribute attribute = Attribute.ALL.get(index);
        append(json, attribute, attribute.value(customer, ++revisions[customer * ATTRIBUTES + index]));
    }

    private static void append(StringBuilder json, Attribute attribute, String value) {
        json.append(",\"")
                .append(attribute.column())
                .append("\":\"")
                .append(value)
                .append('"');
    }
}
