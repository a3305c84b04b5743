package io.flinkdelta.format.variant.shredding;

import static io.flinkdelta.format.variant.shredding.Scalar.pick;
import static java.util.stream.Collectors.joining;

import io.flinkdelta.common.types.VariantPath;
import io.flinkdelta.testing.Documents.Null;
import io.flinkdelta.testing.VariantTable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/**
 * What most documents of one random table look like. Values, layouts, views and paths follow it, and deviate now and
 * then. Exactly one of its three parts is not null.
 */
record Template(Scalar scalar, Map<String, Template> fields, Template element) {
    /** The last two sort one way in UTF-8, and the other way in Java. */
    private static final List<String> KEYS = List.of("a", "A", "b", "ab", "value", "typed_value", "é", "ﬁ", "😀");

    static Template random(Random random, int depth) {
        int kind = depth == 0 ? 0 : random.nextInt(5);
        if (kind == 0) {
            return new Template(pick(random, Scalar.ALL), null, null);
        } else if (kind == 1) {
            return new Template(null, null, random(random, depth - 1));
        }
        Map<String, Template> fields = new LinkedHashMap<>();
        for (int i = random.nextInt(6); i >= 0; i--) {
            fields.put(pick(random, KEYS), random(random, random.nextInt(depth)));
        }
        return new Template(null, fields, null);
    }

    /** Deviates from the template at each node with the given probability. */
    Object document(Random random, double noise) {
        if (random.nextDouble() < noise) {
            return random.nextInt(3) == 0
                    ? Null.NULL
                    : random(random, random.nextInt(2)).document(random, noise);
        } else if (scalar != null) {
            return scalar.maker().apply(random);
        } else if (element != null) {
            return Stream.generate(() -> element.document(random, noise))
                    .limit(random.nextInt(3000) == 0 ? 300 : random.nextInt(4))
                    .toList();
        }
        Map<String, Object> object = new LinkedHashMap<>();
        fields.forEach((key, field) -> {
            if (random.nextDouble() >= noise) {
                object.put(key, field.document(random, noise));
            }
        });
        return object;
    }

    /** A {@code typed_value}, or nothing. */
    String layout(Random random) {
        int stray = random.nextInt(12);
        if (stray <= 1) {
            return stray == 0 ? "" : random(random, 1).layout(random);
        } else if (scalar != null) {
            return scalar.column();
        } else if (element != null) {
            return VariantTable.array(element.layout(random));
        }
        String[] places = fields.entrySet().stream()
                .filter(field -> random.nextInt(4) > 0)
                .map(field ->
                        VariantTable.place(field.getKey(), field.getValue().layout(random)))
                .toArray(String[]::new);
        return places.length == 0 ? "" : VariantTable.object(places);
    }

    String view(Random random) {
        int stray = random.nextInt(16);
        if (stray <= 2) {
            return stray == 0
                    ? "VARIANT"
                    : stray == 1 ? "STRING" : random(random, 1).view(random);
        } else if (scalar != null) {
            return pick(random, scalar.declared());
        } else if (element != null) {
            return "ARRAY<" + element.view(random) + ">";
        } else if (stray <= 4) {
            return "MAP<STRING, " + pick(random, List.copyOf(fields.values())).view(random) + ">";
        }
        return fields.entrySet().stream()
                .filter(field -> random.nextInt(4) > 0)
                .map(field -> "`" + field.getKey() + "` " + field.getValue().view(random) + ", ")
                .collect(joining("", "ROW<", "absent INT>"));
    }

    /** Adds steps, and returns the template that they lead to. */
    Template descend(Random random, List<VariantPath.Step> steps) {
        if (random.nextInt(12) == 0) {
            steps.add(random.nextBoolean() ? new VariantPath.Index(0) : new VariantPath.Key(pick(random, KEYS)));
            return this;
        } else if (scalar != null || random.nextInt(5) == 0) {
            return this;
        } else if (element != null) {
            steps.add(new VariantPath.Index(random.nextInt(3)));
            return element.descend(random, steps);
        }
        String key = pick(random, List.copyOf(fields.keySet()));
        steps.add(new VariantPath.Key(key));
        return fields.get(key).descend(random, steps);
    }
}
