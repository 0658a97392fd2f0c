package dev.retcon.init;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Takes the data of every example through {@code init}, and then through {@code preview} with the unedited job file. */
class InitExamplesTest {
    private static final Path EXAMPLES = Path.of("examples");

    /** A stream has no time. Here all of its files get the same one, so only what never changes can be looked at. */
    private static final String STREAM = "--set EXPORTED_AT=2025-05-01T00:00:00Z --key ";

    @TempDir
    Path folder;

    /** The files, the answers that they need, the columns to look at, and their values in each version of the first table. */
    static List<Arguments> cases() {
        return List.of(
                Arguments.of(
                        "closing-the-books/data/*",
                        "",
                        "region,tier",
                        "north,basic north,gold south,gold south,basic south,gold north,basic north,basic south,gold north,basic north,basic"),
                Arguments.of(
                        "from-dbt/data/*",
                        "",
                        "id,plan,seats",
                        "1,starter,3 1,starter,4 1,team,3 1,team,8 2,starter,1 2,team,5 3,team,12"),
                Arguments.of(
                        "hubspot/data/webhooks.jsonl hubspot/data/erasure.jsonl",
                        "",
                        "objectId,lifecyclestage",
                        "101,lead 101,customer"),
                Arguments.of("late-files/data/*", "", "cid,lname", "1,Lind 1,Lind 1,Reyes 2,Adeyemi"),
                Arguments.of("nightly-exports/data/*", "", "id,seats", "a1,10 a2,3 a2,8 a3,25 a3,25 a4,2 a5,1"),
                Arguments.of(
                        "salesforce/data/*",
                        "",
                        "BillingCity,Industry",
                        "Leeds,Manufacturing York,Manufacturing York, Cork,Retail Cork, Ghent,Biotechnology"),
                Arguments.of(
                        "seasons/data/*",
                        "--time season",
                        "team,valid_from",
                        "Herons,2021 Herons,2021 Otters,2022 Otters,2021 Otters,2022 Otters,2023 Otters,2024 Herons,2024"),
                Arguments.of(
                        "three-systems/data/*",
                        "",
                        "plan,health",
                        ", team, team,at risk team,good business,good team, , , ,at risk , starter,"),
                Arguments.of(
                        "warehouse-stream/data/customers-*",
                        STREAM + "CUSTOMER_ID",
                        "CUSTOMER_ID,COUNTRY",
                        "7,PT 8,NL"),
                Arguments.of("warehouse-stream/data/orders-*", STREAM + "ORDER_ID", "ORDER_ID", "1 2 3 4"),
                Arguments.of(
                        "warehouse-stream/data/order_items-*",
                        STREAM + "ORDER_ID --key LINE",
                        "ORDER_ID,LINE",
                        "1,1 1,2 2,1 3,1 4,1"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("cases")
    void theJobFileWorksUnedited(String files, String options, String columns, String versions) throws IOException {
        Proposal proposal = Proposal.of(Stream.concat(find(files).stream(), Stream.of(options.split(" ")))
                .filter(argument -> !argument.isEmpty())
                .toArray(String[]::new));

        assertThat(String.join(" ", proposal.history(folder, proposal.table(), columns)))
                .isEqualTo(versions);
    }

    @Test
    void noFileOfAnExampleIsLeftOut() throws IOException {
        String all = cases().stream().map(each -> (String) each.get()[0]).collect(Collectors.joining(" "));

        assertThat(find(all)).containsExactlyInAnyOrderElementsOf(find("*/data/*"));
    }

    private static List<String> find(String globs) throws IOException {
        List<String> found = new ArrayList<>();
        for (String glob : globs.split(" ", -1)) {
            try (Stream<Path> files = Files.walk(EXAMPLES, 3)) {
                files.filter(EXAMPLES.getFileSystem().getPathMatcher("glob:examples/" + glob)::matches)
                        .sorted()
                        .forEach(file -> found.add(file.toString()));
            }
        }
        return found;
    }
}
