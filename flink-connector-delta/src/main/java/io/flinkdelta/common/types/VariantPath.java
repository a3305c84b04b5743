package io.flinkdelta.common.types;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;

/** A path to a value inside a Variant, such as {@code .contacts[0]['first name']}. */
@Internal
public record VariantPath(List<Step> steps) implements Serializable {
    public static final VariantPath ROOT = new VariantPath(List.of());

    /** A name after a dot, a quoted name after a dot or in brackets, or an index. A quote is escaped by doubling it. */
    private static final Pattern STEP = Pattern.compile("\\s*+(?:"
            + "\\.\\s*+`(?<ticked>(?:[^`]++|``)*+)`"
            + "|\\.(?<plain>[^.\\[\\]`'\"*]++)"
            + "|\\[\\s*+(?:(?<index>\\d{1,9})|'(?<single>(?:[^']++|'')*+)'|\"(?<double>(?:[^\"]++|\"\")*+)\")\\s*+]"
            + ")\\s*+");

    public VariantPath {
        steps = List.copyOf(steps);
    }

    /** One step of a path: a key or an index. */
    public sealed interface Step extends Serializable {}

    /** Selects an object's field. The name is case-sensitive. */
    public record Key(String name) implements Step {
        @Override
        public String toString() {
            return name.matches("\\w+") ? "." + name : "['" + name.replace("'", "''") + "']";
        }
    }

    /** Selects an array's element. The first has position 0. */
    public record Index(int position) implements Step {
        @Override
        public String toString() {
            return "[" + position + "]";
        }
    }

    /**
     * Parses steps that each begin with a dot or a bracket.
     *
     * @throws IllegalArgumentException on any other text
     */
    public static VariantPath parse(String text) {
        List<Step> steps = new ArrayList<>();
        Matcher step = STEP.matcher(text);
        for (int at = 0; at < text.length(); at = step.end()) {
            if (!step.region(at, text.length()).lookingAt()) {
                throw new IllegalArgumentException("Not a step of a path: " + text.substring(at));
            }
            steps.add(step(step));
        }
        return new VariantPath(steps);
    }

    private static Step step(Matcher step) {
        if (step.group("index") != null) {
            return new Index(Integer.parseInt(step.group("index")));
        } else if (step.group("ticked") != null) {
            return new Key(step.group("ticked").replace("``", "`"));
        } else if (step.group("single") != null) {
            return new Key(step.group("single").replace("''", "'"));
        } else if (step.group("double") != null) {
            return new Key(step.group("double").replace("\"\"", "\""));
        } else if (step.group("plain").isBlank()) {
            throw new IllegalArgumentException("A path has a dot without a name");
        }
        return new Key(step.group("plain").strip());
    }

    public boolean isEmpty() {
        return steps.isEmpty();
    }

    public Step first() {
        return steps.get(0);
    }

    /** All but the first step. */
    public VariantPath rest() {
        return new VariantPath(steps.subList(1, steps.size()));
    }

    public VariantPath then(Step step) {
        return new VariantPath(Stream.concat(steps.stream(), Stream.of(step)).toList());
    }

    public VariantPath then(VariantPath more) {
        return new VariantPath(
                Stream.concat(steps.stream(), more.steps.stream()).toList());
    }

    @Override
    public String toString() {
        return steps.stream().map(Step::toString).collect(joining());
    }
}
