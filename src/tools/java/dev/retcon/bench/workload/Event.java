package dev.retcon.bench.workload;

import java.time.Instant;

/**
 * One change to a key, as an input record.
 *
 * @param number its place in the order in which the changes happened, which fixes its time
 */
public record Event(int number, String id, String json) {
    private static final long FIRST_TIME = Instant.parse("2020-01-01T00:00:00Z").toEpochMilli();
    private static final long MILLIS_APART = 37;

    /** Of JSON in which the id, and after it the time, follow these pieces of text. */
    static Event parse(String json, String beforeId, String beforeTime) {
        int idStart = json.indexOf(beforeId) + beforeId.length();
        int timeStart = json.indexOf(beforeTime, idStart) + beforeTime.length();
        long time = Long.parseLong(json, timeStart, json.indexOf(',', timeStart), 10);
        return new Event(numberAt(time), json.substring(idStart, json.indexOf('"', idStart)), json);
    }

    public static long timeOf(int number) {
        return FIRST_TIME + number * MILLIS_APART;
    }

    public static int numberAt(long epochMillis) {
        return Math.toIntExact((epochMillis - FIRST_TIME) / MILLIS_APART);
    }
}
