package dev.retcon.bench.workload;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The eight text columns of an invented customer, in the order of their names. */
public enum Attribute {
    CITY,
    COMPANY,
    EMAIL,
    FIRST_NAME,
    LAST_NAME,
    PHONE,
    PLAN,
    STATUS;

    public static final List<Attribute> ALL = List.of(values());

    private static final List<String> FIRST_NAMES = words("""
            Aisha Amelia Ana Arjun Beatriz Carlos Chen Chloe Daniel Dmitri Elena Emeka Fatima Felix Grace Hana Hugo
            Ingrid Isaac Jamal Julia Kenji Lars Layla Liam Lucia Marco Maya Mei Nadia Noah Olivia Omar Priya Rafael
            Rosa Samuel Sofia Tariq Thomas Uma Victor Wei Yusuf Zoe""");
    private static final List<String> LAST_NAMES = words("""
            Abbott Alvarez Andersson Bauer Brennan Castillo Chowdhury Costa Dubois Eriksen Fernandez Fischer Gallagher
            Gupta Haddad Hoffmann Ivanova Jansen Kaplan Kim Kowalski Larsen Lindqvist Martin Mbeki Moreau Nakamura
            Nguyen Novak Okafor Olsen Patel Petrov Quinn Reyes Rossi Santos Schneider Silva Tanaka Thompson Usman
            Vargas Walker Weber Yamamoto Zhang""");
    private static final List<String> CITIES = words("""
            Amsterdam Atlanta Auckland Austin Bangalore Barcelona Berlin Bogota Boston Brisbane Cairo Chicago
            Copenhagen Denver Dublin Edinburgh Helsinki Istanbul Jakarta Johannesburg Lagos Lisbon London Lyon Madrid
            Manchester Melbourne Milan Montreal Mumbai Munich Nairobi Osaka Oslo Portland Prague Santiago Seattle Seoul
            Singapore Stockholm Toronto Vancouver Vienna Warsaw Zurich""");
    private static final List<String> TRADES = words("""
            Analytics Bakery Biotech Capital Consulting Dental Design Energy Engineering Foods Freight Health Insurance
            Labs Logistics Media Motors Outfitters Pharma Realty Robotics Software Textiles Travel""");
    private static final List<String> LEGAL_FORMS = words("Inc Ltd LLC GmbH Group Partners");
    private static final List<String> PLANS = words("free starter team business enterprise");
    private static final List<String> STATUSES = words("lead qualified trial active past_due paused churned");

    private final String column = name().toLowerCase(Locale.ROOT);

    public String column() {
        return column;
    }

    /** Each column's name put through {@code form}, with commas between them. */
    public static String each(Function<String, String> form) {
        return ALL.stream().map(Attribute::column).map(form).collect(Collectors.joining(", "));
    }

    /** What a customer has here after so many changes to it. Two revisions in a row never have the same value. */
    public String value(int customer, int revision) {
        long seed = scramble(customer, ordinal());
        long turn = seed + revision;
        long fresh = scramble(seed, revision);
        return switch (this) {
            case CITY -> pick(CITIES, turn);
            case COMPANY -> pick(LAST_NAMES, turn) + " " + pick(TRADES, fresh) + " " + pick(LEGAL_FORMS, fresh >> 20);
            case EMAIL ->
                (FIRST_NAME.value(customer, 0) + "." + LAST_NAME.value(customer, 0)).toLowerCase(Locale.ROOT)
                        + (turn % 997) + "@example.com";
            case FIRST_NAME -> pick(FIRST_NAMES, turn);
            case LAST_NAME -> pick(LAST_NAMES, turn);
            case PHONE -> "+1-" + (200 + turn % 800) + "-555-" + (1000 + fresh % 9000);
            case PLAN -> pick(PLANS, turn);
            case STATUS -> pick(STATUSES, turn);
        };
    }

    /** A well-mixed number that leaves room to add to it without turning negative. */
    private static long scramble(long first, int second) {
        long mixed = (first * 31 + second + 1) * 0x9E3779B97F4A7C15L;
        return ((mixed ^ (mixed >>> 31)) * 0xBF58476D1CE4E5B9L) >>> 16;
    }

    private static String pick(List<String> words, long number) {
        return words.get((int) (number % words.size()));
    }

    private static List<String> words(String text) {
        return Arrays.asList(text.split("\\s+"));
    }
}
