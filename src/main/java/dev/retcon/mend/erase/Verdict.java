package dev.retcon.mend.erase;

import java.util.List;

/**
 * What one record is to the tables that read its topic. It says nothing of an element whose key cannot be read.
 *
 * @param elements empty unless the record is about a key that has been erased in some table
 */
public record Verdict(List<Element> elements) {
    static final Verdict UNTOUCHED = new Verdict(List.of());

    public List<Element> erased() {
        return elements.stream().filter(Element::isErased).toList();
    }

    /** Whether any table has erased something in this part. */
    public boolean erases(Part part) {
        return elements.stream().anyMatch(each -> each.isErased() && each.part().overlaps(part));
    }

    /** What still counts in this part, in other tables or for other keys. */
    public List<Element> counting(Part part) {
        return elements.stream()
                .filter(each ->
                        each.fate() == Element.Fate.COUNTS && each.part().overlaps(part))
                .toList();
    }
}
