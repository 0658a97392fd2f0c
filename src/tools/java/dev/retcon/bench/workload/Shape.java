package dev.retcon.bench.workload;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import java.util.List;
import java.util.SplittableRandom;

/** The kinds of row that workloads are made of. */
public enum Shape {
    /** Eight text columns, in plain JSON. */
    CUSTOMER("id", Attribute.ALL.stream().map(Attribute::column).toList()),
    /** A hundred columns of mixed types, in Salesforce's change events. */
    ACCOUNT("Id", AccountField.ALL.stream().map(AccountField::column).toList());

    private final String key;
    private final List<String> columns;

    Shape(String key, List<String> columns) {
        this.key = key;
        this.columns = columns;
    }

    public static Shape of(Job job) {
        return job.tables().get(0).inputs().get(0).format() == Input.Format.SALESFORCE ? ACCOUNT : CUSTOMER;
    }

    public String key() {
        return key;
    }

    /** All but the key. */
    public List<String> columns() {
        return columns;
    }

    Population population(int keys, SplittableRandom random) {
        return this == CUSTOMER ? new Customers(keys, random) : new Accounts(keys, random);
    }

    public Event parse(String json) {
        return this == CUSTOMER
                ? Event.parse(json, "\"id\":\"", "\"ts\":")
                : Event.parse(json, Accounts.ID, Accounts.TIME);
    }
}
