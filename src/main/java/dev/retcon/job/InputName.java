package dev.retcon.job;

import dev.retcon.config.Input;

/** An input within its table. Its text is the stored name of the input's settings. */
record InputName(String topic, int ordinal) {
    private static final String NUMBER = " #";

    static InputName of(Input input) {
        return new InputName(input.topic(), input.ordinal());
    }

    static InputName parse(String text) {
        int number = text.indexOf(NUMBER);
        return number < 0
                ? new InputName(text, 0)
                : new InputName(
                        text.substring(0, number), Integer.parseInt(text.substring(number + NUMBER.length())) - 1);
    }

    String text() {
        return ordinal == 0 ? topic : topic + NUMBER + (ordinal + 1);
    }
}
