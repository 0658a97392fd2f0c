package dev.retcon.restart;

import dev.retcon.testkit.StateFolderSearch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Values that occur nowhere else, each under a name that a test can read. */
final class PlantedValues {
    private final Random random = new Random(1);
    private final Map<String, String> planted = new HashMap<>();

    Set<String> names() {
        return planted.keySet();
    }

    String get(String name) {
        return planted.get(name);
    }

    /** The files that hold each planted value, by its name. */
    Map<String, Set<String>> found(Path under) throws IOException {
        Map<String, Set<String>> byValue =
                StateFolderSearch.find(under, Pattern.compile(String.join("|", planted.values())));
        return planted.keySet().stream()
                .filter(name -> byValue.containsKey(planted.get(name)))
                .collect(Collectors.toMap(name -> name, name -> byValue.get(planted.get(name))));
    }

    /** Replaces each {@code <name>} by letters that RocksDB's compression cannot shorten. */
    String plant(String text) {
        return Pattern.compile("<([\\w-]+)>")
                .matcher(text.replace('\'', '"'))
                .replaceAll(name -> planted.computeIfAbsent(name.group(1), first -> random.ints(16, 'A', 'Z' + 1)
                        .mapToObj(Character::toString)
                        .collect(Collectors.joining())));
    }
}
