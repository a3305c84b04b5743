package io.flinkdelta.flink.internals;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;

/**
 * Carries a table's secrets where Flink does not print or store them.
 *
 * <p>Flink shows a table's options, and writes them into plans. A copy that is made with {@code LIKE} reaches its factory with
 * nothing but those options, and the factory cannot ask a catalog. But Flink copies the options' strings by reference. So the
 * secrets are attached to the identity of those strings. They follow the table within its session, and no text that is typed or
 * loaded can claim them.
 */
@Internal
public final class AttachedOptions {
    /** Weak keys are compared by identity. */
    private static final Cache<String, Map<String, String>> ORIGINALS =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

    private AttachedOptions() {}

    /** Returns the options without the hidden ones, in a form from which {@link #original} gets all of them back. */
    public static Map<String, String> hide(Map<String, String> options, Predicate<String> isHidden) {
        if (options.keySet().stream().noneMatch(isHidden)) {
            return options;
        }
        Map<String, String> original = Map.copyOf(options);
        Map<String, String> shown = new TreeMap<>();
        original.forEach((key, value) -> {
            if (!isHidden.test(key)) {
                String unique = new String(value.toCharArray());
                ORIGINALS.put(unique, original);
                shown.put(key, unique);
            }
        });
        return shown;
    }

    /** Returns what was passed to {@link #hide}, if any of these values came from there. Otherwise the result is empty. */
    public static Map<String, String> original(Map<String, String> options) {
        return options.values().stream()
                .flatMap(value -> Stream.ofNullable(ORIGINALS.getIfPresent(value)))
                .findFirst()
                .orElse(Map.of());
    }
}
