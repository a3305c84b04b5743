package io.flinkdelta.common.types;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.error.UnsupportedException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Finds items by name as Delta does: an exact match wins, and otherwise letter case is ignored. */
@Internal
public final class NameIndex<T> {
    private final Map<String, List<T>> byLowerCase = new HashMap<>();
    private final Collection<T> items;
    private final Function<T, String> nameOf;

    public NameIndex(Collection<T> items, Function<T, String> nameOf) {
        this.items = items;
        this.nameOf = nameOf;
        for (T item : items) {
            String key = nameOf.apply(item).toLowerCase(Locale.ROOT);
            byLowerCase.computeIfAbsent(key, unused -> new ArrayList<>(1)).add(item);
        }
    }

    public List<String> names() {
        return items.stream().map(nameOf).toList();
    }

    /**
     * Returns the item with that name, or null.
     *
     * @throws FormatException if several items match equally well
     */
    public @Nullable T find(String name) {
        List<T> matches = byLowerCase.get(name.toLowerCase(Locale.ROOT));
        if (matches == null) {
            return null;
        }
        if (matches.size() > 1) {
            matches = matches.stream()
                    .filter(item -> nameOf.apply(item).equals(name))
                    .toList();
        }
        if (matches.size() != 1) {
            throw UnsupportedException.schemaMismatch("several columns are named `" + name + "`");
        }
        return matches.get(0);
    }
}
