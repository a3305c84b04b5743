package io.flinkdelta.flink.table.function;

import io.flinkdelta.common.types.VariantPath;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.flink.table.api.ValidationException;

/** Parses the path of {@code VARIANT_GET} as Spark does. It has no escapes, and a blank is part of a name. */
final class SparkPath {
    private static final Pattern STEP =
            Pattern.compile("(?:\\.([^.\\[]++)|\\['([^']*+)']|\\[\"([^\"]*+)\"]|\\[(?<index>\\d{1,9})])");

    private SparkPath() {}

    static VariantPath parse(String function, String path) {
        List<VariantPath.Step> steps = new ArrayList<>();
        Matcher step = STEP.matcher(path);
        int at = 1;
        for (; path.startsWith("$") && step.region(at, path.length()).lookingAt(); at = step.end()) {
            steps.add(
                    step.group("index") != null
                            ? new VariantPath.Index(Integer.parseInt(step.group("index")))
                            : new VariantPath.Key(IntStream.of(1, 2, 3)
                                    .mapToObj(step::group)
                                    .filter(Objects::nonNull)
                                    .findFirst()
                                    .orElseThrow()));
        }
        if (!path.startsWith("$") || at < path.length()) {
            throw new ValidationException(
                    "%s takes a path such as '$.contacts[0][\"first name\"]', and not '%s'.".formatted(function, path));
        }
        return new VariantPath(steps);
    }
}
