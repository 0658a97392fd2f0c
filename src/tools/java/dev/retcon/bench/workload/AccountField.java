package dev.retcon.bench.workload;

import java.time.LocalDate;
import java.util.List;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One of the 99 fields that an invented Salesforce account has beside its id.
 *
 * @param address {@code Billing} or {@code Shipping} for a part of that compound field, and otherwise empty
 */
public record AccountField(String address, String name, Kind kind) {
    public static final List<AccountField> ALL = Stream.of(
                    standard(), addressOf("Billing"), addressOf("Shipping"), custom())
            .flatMap(fields -> fields)
            .limit(99)
            .toList();

    /** One in so many fields is null when its account is created. */
    private static final int NULL_ONE_IN = 4;

    /** What a field holds, and its type in the job file. */
    public enum Kind {
        COMPANY("string"),
        PLACE("string"),
        PICKLIST("string"),
        PHONE("string"),
        EMAIL("string"),
        NOTE("string"),
        LOOKUP("string"),
        AMOUNT("decimal(16,2)"),
        COUNT("long"),
        CHECKBOX("boolean"),
        DAY("date"),
        MOMENT("timestamp");

        private final String type;

        Kind(String type) {
            this.type = type;
        }

        public String type() {
            return type;
        }
    }

    private AccountField(String name, Kind kind) {
        this("", name, kind);
    }

    /** All fields as SQL declares an event's members, with each address as a nested row under the dialect's word for one. */
    public static String declared(String row, Function<AccountField, String> form) {
        StringJoiner members = new StringJoiner(", ");
        ALL.stream()
                .collect(Collectors.groupingBy(
                        AccountField::address, Collectors.mapping(form, Collectors.joining(", "))))
                .forEach((address, parts) ->
                        members.add(address.isEmpty() ? parts : address + "Address " + row + "(" + parts + ")"));
        return members.toString();
    }

    /** Its name in the table. */
    public String column() {
        return address + name;
    }

    /** Its name in an event's {@code changedFields}. */
    public String path() {
        return address.isEmpty() ? name : address + "Address." + name;
    }

    /** The value after so many changes. Two revisions in a row are never the same, and only the first can be null. */
    @Nullable
    String json(int seed, int revision) {
        SplittableRandom random = new SplittableRandom(seed);
        if (random.nextInt(NULL_ONE_IN) == 0 && revision == 0 && kind != Kind.CHECKBOX) {
            return null;
        }
        int turn = random.nextInt(1 << 30) + revision;
        return switch (kind) {
            case COMPANY -> quoted(Attribute.COMPANY.value(seed, revision));
            case PLACE -> quoted(Attribute.CITY.value(seed, revision));
            case PICKLIST -> quoted(Attribute.STATUS.value(seed, revision));
            case PHONE -> quoted(Attribute.PHONE.value(seed, revision));
            case EMAIL -> quoted(Attribute.EMAIL.value(seed, revision));
            case NOTE ->
                quoted("Met " + Attribute.FIRST_NAME.value(seed, revision) + " of "
                        + Attribute.COMPANY.value(seed, revision) + " in " + Attribute.CITY.value(seed, revision));
            case LOOKUP -> quoted(Accounts.id("005", turn % 5000));
            case AMOUNT -> turn % 10_000_000 + "." + (10 + turn % 90);
            case COUNT -> String.valueOf(turn % 5000);
            case CHECKBOX -> String.valueOf(turn % 2 == 0);
            case DAY -> quoted(day(turn));
            case MOMENT ->
                quoted(day(turn) + "T" + (10 + turn % 13) + ":" + (10 + turn % 49) + ":" + (10 + turn % 47) + ".000Z");
        };
    }

    private static String day(int turn) {
        return LocalDate.of(2010, 1, 1).plusDays(turn % 3650).toString();
    }

    private static String quoted(String text) {
        return '"' + text + '"';
    }

    private static Stream<AccountField> standard() {
        return Stream.of(
                new AccountField("Name", Kind.COMPANY),
                new AccountField("Type", Kind.PICKLIST),
                new AccountField("Industry", Kind.PICKLIST),
                new AccountField("Rating", Kind.PICKLIST),
                new AccountField("Phone", Kind.PHONE),
                new AccountField("Description", Kind.NOTE),
                new AccountField("OwnerId", Kind.LOOKUP),
                new AccountField("AnnualRevenue", Kind.AMOUNT),
                new AccountField("NumberOfEmployees", Kind.COUNT),
                new AccountField("LastActivityDate", Kind.DAY));
    }

    private static Stream<AccountField> addressOf(String address) {
        return Stream.of("Street", "City", "State", "PostalCode", "Country")
                .map(part -> new AccountField(address, part, Kind.PLACE));
    }

    private static Stream<AccountField> custom() {
        return Stream.of("Contract", "Renewal", "Support", "Partner", "Credit", "Onboarding", "Usage", "Survey")
                .flatMap(subject -> Stream.of(
                        new AccountField(subject + "_Status__c", Kind.PICKLIST),
                        new AccountField(subject + "_Region__c", Kind.PLACE),
                        new AccountField(subject + "_Email__c", Kind.EMAIL),
                        new AccountField(subject + "_Notes__c", Kind.NOTE),
                        new AccountField(subject + "_Owner__c", Kind.LOOKUP),
                        new AccountField(subject + "_Amount__c", Kind.AMOUNT),
                        new AccountField(subject + "_Count__c", Kind.COUNT),
                        new AccountField(subject + "_Active__c", Kind.CHECKBOX),
                        new AccountField(subject + "_Date__c", Kind.DAY),
                        new AccountField(subject + "_Checked__c", Kind.MOMENT)));
    }
}
