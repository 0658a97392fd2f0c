package dev.retcon.model;

/**
 * Where a change stands in the input topics, which decides when nothing else tells two changes apart.
 *
 * @param element the place in the record, if that is an array
 * @param input which of the table's inputs on this topic made the change; nearly always there is one, and this is 0
 */
public record LogPlace(String topic, int partition, long offset, int element, int input)
        implements Comparable<LogPlace> {
    public InputId inputId() {
        return new InputId(topic, input);
    }

    /** Whether both came through one input and one partition, so that their offsets say which came first. */
    public boolean sharesLogWith(LogPlace other) {
        return partition == other.partition && input == other.input && topic.equals(other.topic);
    }

    @Override
    public int compareTo(LogPlace other) {
        if (!topic.equals(other.topic)) {
            return topic.compareTo(other.topic);
        }
        if (partition != other.partition) {
            return Integer.compare(partition, other.partition);
        }
        if (offset != other.offset) {
            return Long.compare(offset, other.offset);
        }
        return element != other.element ? Integer.compare(element, other.element) : Integer.compare(input, other.input);
    }
}
