package io.flinkdelta.flink.table.pushdown;

import java.util.List;
import java.util.Random;

/** Makes WHERE clauses on some columns. */
record RandomFilters(Random random, List<Column> columns) {
    /** Half of its tests are on one column, so that they overlap. */
    String next() {
        return condition(pick(columns), random.nextInt(3));
    }

    private String condition(Column favorite, int depth) {
        if (depth == 0) {
            return "(" + test(random.nextBoolean() ? favorite : pick(columns)) + ")";
        }
        String form = pick(List.of(
                "%s AND %s",
                "%s AND %s",
                "%s OR %s",
                "%s OR %s",
                "NOT (%s AND %s)",
                "(NOT %s) AND %s",
                "%s IS NOT TRUE AND %s",
                "%s IS FALSE OR %s"));
        return "(" + form.formatted(condition(favorite, depth - 1), condition(favorite, random.nextInt(depth))) + ")";
    }

    private String test(Column column) {
        Domain domain = column.domain();
        String operand = column.reference();
        String maybeNot = random.nextInt(4) == 0 ? " NOT" : "";
        return switch (random.nextInt(12)) {
            case 0 -> operand + (random.nextBoolean() ? " IS NULL" : " IS NOT NULL");
            case 1 -> "%s%s BETWEEN %s AND %s".formatted(operand, maybeNot, own(domain), own(domain));
            case 2 -> "%s%s IN (%s, %s, %s)".formatted(operand, maybeNot, own(domain), own(domain), own(domain));
            case 3 -> own(domain) + operator() + operand;
            case 4 -> castComparison(column);
            case 5, 6, 7 -> expression(domain).replace("$", operand).replace("#", own(domain));
            default -> operand + operator() + literal(domain);
        };
    }

    private String operator() {
        return pick(List.of(" = ", " = ", " <> ", " < ", " <= ", " > ", " >= "));
    }

    private String own(Domain domain) {
        return Domain.literal(pick(domain.values()));
    }

    /** Returns a literal of the column's type, or of another type that compares with it. */
    private String literal(Domain domain) {
        if (domain.isNumeric() && random.nextInt(3) == 0) {
            return own(pick(List.of(Domain.SHORT, Domain.CENTS, Domain.DOUBLE)));
        } else if (domain.equals(Domain.INSTANT) && random.nextBoolean()) {
            return own(Domain.WALL_TIME);
        }
        return own(domain);
    }

    /** Some casts lose nothing, and some do. */
    private String castComparison(Column column) {
        List<String> types = switch (column.domain().delta()) {
            case "short", "integer" -> List.of("BIGINT", "DOUBLE", "FLOAT", "DECIMAL(20, 2)", "TINYINT");
            case "long", "decimal(9,2)", "decimal(18,3)" ->
                List.of("DOUBLE", "DECIMAL(30, 4)", "DECIMAL(25, 0)", "INT");
            case "float", "double" -> List.of("DOUBLE", "FLOAT");
            case "date", "timestamp_ntz" -> List.of("TIMESTAMP(6)", "TIMESTAMP(3)", "DATE");
            case "timestamp" -> List.of("TIMESTAMP_LTZ(3)", "TIMESTAMP_LTZ(9)", "TIMESTAMP(6)");
            case "string" -> List.of("VARCHAR(2)", "VARCHAR(500)");
            default -> List.of(column.domain().sql());
        };
        String type = pick(types);
        Domain compared =
                type.equals("DATE") ? Domain.DATE : type.startsWith("TIMESTAMP(") ? Domain.WALL_TIME : column.domain();
        return "CAST(%s AS %s)".formatted(column.reference(), type) + operator() + literal(compared);
    }

    /** In a template, $ stands for the column and # for one of its values. */
    private String expression(Domain domain) {
        return pick(
                switch (domain.delta()) {
                    case "short", "integer", "long" ->
                        List.of(
                                "MOD($, 7) = 3",
                                "$ / 2 = 1",
                                "COALESCE($, 1) = 1",
                                "$ IS DISTINCT FROM #",
                                "$ < id",
                                "parity($) = 0");
                    case "string" ->
                        List.of(
                                "$ LIKE 'a%'",
                                "$ NOT LIKE 'ab%'",
                                "$ LIKE 'a_c'",
                                "$ LIKE 'ppp%b'",
                                "$ LIKE 'é%'",
                                "$ LIKE '%'",
                                "$ LIKE 'a!%' ESCAPE '!'",
                                "UPPER($) LIKE '%A'",
                                "CHAR_LENGTH($) > 32",
                                "parity($) = 0");
                    case "date" -> List.of("MONTH($) = 2", "YEAR($) < 2000", "$ + INTERVAL '1' DAY > #");
                    case "timestamp", "timestamp_ntz" ->
                        List.of(
                                "HOUR($) = 0",
                                "CAST($ AS DATE) = DATE '2024-02-29'",
                                "CAST($ AS DATE) <= DATE '2024-02-28'",
                                "$ > TIMESTAMP '2024-11-03 01:15:00'",
                                "$ < TIMESTAMP '2024-11-03 01:45:00.000000'",
                                "CAST($ AS STRING) LIKE '%999'");
                    case "boolean" -> List.of("$", "NOT $", "$ IS NOT FALSE");
                    case "binary" -> List.of("$ = #");
                    default ->
                        List.of(
                                "$ * 2 = 3",
                                "ABS($) > 1",
                                "CAST($ AS STRING) LIKE '%1'",
                                "CAST($ AS STRING) LIKE '-%'");
                });
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
