package dev.retcon.cli.options;

import dev.retcon.cli.console.WrongCall;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Key;
import dev.retcon.input.mapping.KeyReader;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** {@code --key}, which names one key of a table. */
public final class KeyOption {
    @Option(names = "--key", paramLabel = "VALUE", description = "Only this key. Give it once for each key column.")
    private List<String> values = new ArrayList<>();

    public boolean isGiven() {
        return !values.isEmpty();
    }

    public Key of(Table table) {
        if (values.size() != table.key().size()) {
            throw new WrongCall("Give --key once for each key column of " + table.name() + ", in this order: "
                    + String.join(", ", table.key()) + ".");
        }
        return WrongCall.inOption("--key", () -> KeyReader.parse(values, table));
    }
}
