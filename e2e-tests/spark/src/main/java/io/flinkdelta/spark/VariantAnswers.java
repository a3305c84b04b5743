package io.flinkdelta.spark;

import static java.util.stream.Collectors.joining;
import static org.apache.spark.sql.functions.call_function;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.parse_json;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.SparkRuntimeException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** Writes the test tables that hold Spark's answers for its Variant functions. */
public final class VariantAnswers {
    private static final List<String> TYPES = split("""
            boolean | tinyint | byte | smallint | short | int | integer | bigint | long | float | real | double
            decimal | dec(5) | numeric(5,2) | decimal(18,0) | decimal(38,10) | decimal(38,0) | string | binary
            date | timestamp | timestamp_ltz | timestamp_ntz | variant
            array<long> | array<string> | map<string, double> | struct<a: int, `b c` array<timestamp>, order: string not null>
            a short, timestamp binary""");

    /** The zone has a gap and an overlap among the values, and an offset with seconds before 1883. */
    private static final List<String> ZONES = List.of("UTC", "America/Los_Angeles");

    /** Each kind gets a file of its own, so that Spark shreds it. */
    private static final Map<String, List<String>> LITERALS = new TreeMap<>(
            Map.of(
                    "boolean", split("true | false"),
                    "bigint", split("""
                    0 | 1 | -1 | 127 | 128 | -129 | 32768 | 16777217 | 2147483647 | 2147483648 | -2147483649 | 9007199254740993
                    9223372036854 | 9223372036855 | 9223372036854775807 | -9223372036854775808"""),
                    "decimal(18,3)",
                            split(
                                    "0 | 1.99 | -1.99 | 0.5 | -0.5 | 2.5 | 7 | 100 | 0.005 | 127.9 | -128.9 | 999.995 | 2147483647.5 | 123456789012345.678"),
                    "decimal(38,18)", split("""
                    0.000000000000000001 | -0.0000015 | 0.0000001 | 9223372036854775807.5 | 9223372036854775808
                    -9223372036854775808.5 | 1234567890.123456789012345678"""),
                    "float", split("0 | -0.0 | 0.1 | 1.99 | -1.5 | 1e10 | 3.4e38 | 1e-10 | 3e9 | NaN | Infinity"),
                    "double", split("""
                    0 | -0.0 | 0.1 | 1.99 | -1.99 | 2.5 | 1.005 | 127.9 | 1e7 | 1e-7 | 1e300 | 1700000000.1234567 | -0.0000015
                    2147483647.9 | 9223372036854775807 | -9223372036854775808 | 1e19 | NaN | Infinity | -Infinity"""),
                    "binary", split("12 | text"),
                    "date",
                            split(
                                    "1970-01-01 | 2024-02-29 | 1969-12-31 | 0001-01-01 | 1582-10-10 | +10000-01-01 | -0044-03-15"),
                    "timestamp", split("""
                    1970-01-01 00:00:00 | 1970-01-01 00:02:07.9 | 1969-12-31 23:59:58.5 | 2024-02-29 01:02:03.123456
                    2024-11-03 09:30:00.12 | 1800-01-01 00:00:00 | +10000-01-01 12:00:00 | -0044-03-15 12:00:00"""),
                    "timestamp_ntz",
                            split(
                                    "1969-12-31 23:59:58.5 | 2024-02-29 01:02:03.123456 | 2024-03-10 02:30:00 | 2024-11-03 01:30:00")));

    /** An underscore stands for a space, and a tilde for a tab. */
    private static final List<String> STRINGS = Stream.concat(
                    Stream.of(""),
                    split("""
            _ | text | é😀 | 12 | _12~ | +12 | -0 | 007 | 128 | 1.99 | 1. | .5 | . | - | 1e3 | 1E-2 | 1e400 | 1e-400 | 1d | 1.5f | 0x10 | 0x1p3
            1,000 | 1_2 | ١٢ | 999.995 | 16777217 | 9223372036854775807 | 9223372036854775808 | 0.12345678901234567890123456789012345678901
            100000000000000000000000000000000000000 | 0e50 | NaN | nan | +NaN | inf | -INF | +Infinity | _infinity_
            true | FALSE | t | f | y | N | yes | no | 1 | 0 | on | _true~ | null | {"a":1} | [1]
            2024 | 2024-2 | 2024-02- | 2024-2-9 | 2024-02-29 | 2023-02-29 | _2024-02-29~ | 2024-02-29T | 2024-02-29_junk | 2024-02-29x | 24-02-29
            +2024-02-29 | -0044-03-15 | 12024-02-29 | 1234567-01-01 | 300000-01-01 | 20240229 | 2024/02/29 | 2024-02T01 | 2024-02-29t01:02
            2024-02-29_01 | 2024-02-29_1:2 | 2024-02-29_01: | 2024-02-29T01:02:03 | 2024-02-29_01:02:03. | 2024-02-29_01:02:03.1234567891
            2024-02-29T01:02:03Z | 2024-02-29T01:02Z | 2024-02-29T01:02:03z | 2024-02-29_01:02:03.5+05:30 | 2024-02-29_01:02:03_-0800
            2024-02-29_01:02:03+5 | 2024-02-29_01:02:03+5:30 | 2024-02-29_01:02:03+05:3 | 2024-02-29_01:02:03+19:00 | 2024-02-29_01:02:03_UTC
            2024-02-29_01:02:03_GMT+1 | 2024-02-29_01:02:03_Asia/Tokyo | 2024-02-29_01:02:03_PST | 2024-02-29_01:02:03_Mars | 2024-02-29_01:02:03,5
            2024-02-29_24:00:00 | 2024-02-29_23:59:60 | 2024-02-29__01:02:03 | 2024-03-10_02:30:00 | 2024-11-03_01:30:00 | epoch | now""").stream().map(text -> text.replace('_', ' ').replace('~', '\t')))
            .toList();

    private static final List<String> DOCUMENTS = split("""
            null | {} | [] | [1, 2.5, "3", null] | [1, "x", [2], {"a": true}] | {"a": 1.99, "b c": ["2024-02-29", 5], "order": {"z": 1.50, "y": "\\n"}}
            {"a": "x", "A": 2, "b c": 7, "timestamp": "t"} | {"a": 1e2, "é": null}""");

    private static final List<String> PATHS = split("""
            $ | $.a | $.A | $.a.b | $['a'].b | $["a"]["b"] | $.l[1] | $.l[01] | $.l[9] | $.l[-1] | $.l[*] | $.l[ 1 ] | $.l.1 | $[0] | $.x y | $['x.y'] | $.x.y
            $.* | $.it's | $["it's"] | $['it''s'] | $[''] | $. | $..a | $.a. | a | .a | $a | $.`x.y` | $.q? | $['q?'] | $.r] | $. a | $ .a | $[' a'] | $.a .b
            $[ 'a'] | $['a'] ['b'] | $['a | $.é | $.l[99999999999]""");

    private static final String WITH_ODD_KEYS = """
            {"a": {"b": 1}, "A": 2, " a": 3, "l": [4, 5], "x y": 6, "x.y": 7, "*": 8, "it's": 9, "": 10, "q?": 11, "r]": 12, "é": 13}""";

    private VariantAnswers() {}

    /** Takes the folder of the test tables. */
    public static void main(String[] arguments) throws IOException {
        try (SparkSession spark = SparkPeer.start("0")) {
            spark.conf().set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS");
            casts(spark)
                    .coalesce(1)
                    .write()
                    .format("delta")
                    .option("delta.columnMapping.mode", "name")
                    .option("delta.dataSkippingNumIndexedCols", "0")
                    .save(arguments[0] + "/spark-variant-casts");
            values(spark)
                    .coalesce(1)
                    .write()
                    .format("delta")
                    .partitionBy("kind")
                    .option("delta.enableVariantShredding", "true")
                    .save(arguments[0] + "/spark-variant-kinds");
            paths(spark).coalesce(1).write().format("delta").save(arguments[0] + "/spark-variant-paths");
        }
    }

    private static List<String> split(String text) {
        return List.of(text.split(" \\| |\n"));
    }

    /** Each value, and also an object that has it under the key {@code x}. */
    private static Dataset<Row> values(SparkSession spark) {
        spark.conf().set("spark.sql.session.timeZone", "UTC");
        List<Dataset<Row>> kinds = new ArrayList<>();
        LITERALS.forEach(
                (type, texts) -> kinds.add(values(spark, type, texts, "CAST(CAST(text AS " + type + ") AS VARIANT)")));
        kinds.add(values(spark, "string", STRINGS, "CAST(text AS VARIANT)"));
        kinds.add(values(spark, "json", DOCUMENTS, "parse_json(text)"));
        kinds.add(spark.sql("SELECT 'json' kind, 'none' text, CAST(NULL AS VARIANT) v"));
        return kinds.stream()
                .reduce(Dataset::union)
                .orElseThrow()
                .selectExpr("*", "to_variant_object(named_struct('x', v)) AS holder");
    }

    private static Dataset<Row> values(SparkSession spark, String kind, List<String> texts, String variant) {
        return spark.createDataFrame(texts.stream().map(RowFactory::create).toList(), StructType.fromDDL("text STRING"))
                .selectExpr("'" + kind.replaceAll("\\W", "") + "' AS kind", "text", variant + " AS v");
    }

    /**
     * A column for each type, with that type as its name. A query keeps the zone that the session had when it was made.
     */
    private static Dataset<Row> casts(SparkSession spark) {
        values(spark).createOrReplaceTempView("inputs");
        spark.sql("""
    SELECT kind, text, array_sort(collect_list(concat_ws(' ', pos, key, to_json(value)))) AS entries
    FROM inputs, LATERAL variant_explode(v) GROUP BY kind, text
    """).createOrReplaceTempView("exploded");
        String casts = TYPES.stream()
                .map(type -> "try_variant_get(v, '$', '%s') AS `%s`".formatted(type, type.replace("`", "``")))
                .collect(joining(", "));
        List<Dataset<Row>> zones = new ArrayList<>();
        for (String zone : ZONES) {
            spark.conf().set("spark.sql.session.timeZone", zone);
            zones.add(spark.sql("""
                    SELECT '%s' AS zone, kind, text, v, holder, try_variant_get(holder, '$', 'string') AS holder_text,
                      is_variant_null(v) AS is_null, entries, %s
                    FROM inputs LEFT JOIN exploded USING (kind, text)
                    """.formatted(zone, casts)));
        }
        return zones.stream().reduce(Dataset::union).orElseThrow();
    }

    private static Dataset<Row> paths(SparkSession spark) {
        Column document = parse_json(lit(WITH_ODD_KEYS));
        List<Row> answers = new ArrayList<>();
        for (String path : PATHS) {
            try {
                Column answer = call_function("variant_get", document, lit(path), lit("string"));
                answers.add(RowFactory.create(
                        path, true, spark.range(1).select(answer).first().get(0)));
            } catch (SparkRuntimeException | NumberFormatException refused) {
                answers.add(RowFactory.create(path, false, null));
            }
        }
        return spark.createDataFrame(answers, StructType.fromDDL("path STRING, is_valid BOOLEAN, answer STRING"))
                .withColumn("v", document);
    }
}
