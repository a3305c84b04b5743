package io.flinkdelta.e2e;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A Flink installation put together from Maven artifacts, since Maven Central has no distribution.
 * It starts Flink's programs by their class names, as the scripts in a distribution's bin do.
 *
 * @param lib the folder of Flink's jars and the connector's
 * @param folder where the configuration, logs and temporary files go
 */
record FlinkHome(Path lib, Path folder) {
    /** Those that a distribution's config.yaml opens. */
    private static final List<String> OPEN_PACKAGES = List.of(
            "java.io",
            "java.lang",
            "java.lang.reflect",
            "java.net",
            "java.nio",
            "java.text",
            "java.time",
            "java.util",
            "java.util.concurrent",
            "java.util.concurrent.atomic",
            "java.util.concurrent.locks",
            "sun.nio.ch");

    private static final String LOGGING = """
            rootLogger.level = INFO
            rootLogger.appenderRef.file.ref = file
            appender.file.name = file
            appender.file.type = File
            appender.file.fileName = ${sys:log.file}
            appender.file.layout.type = PatternLayout
            appender.file.layout.pattern = %d %-5p %c - %m%n
            """;

    void configure(Map<String, String> settings) throws IOException {
        Files.createDirectories(folder.resolve("tmp"));
        Files.createDirectories(folder.resolve("plugins"));
        Files.writeString(folder.resolve("log4j2.properties"), LOGGING);
        Files.write(
                folder.resolve("config.yaml"),
                settings.entrySet().stream()
                        .map(setting -> setting.getKey() + ": " + setting.getValue())
                        .toList());
    }

    Path log(String name) {
        return folder.resolve(name + ".log");
    }

    /** A JVM that runs one of Flink's main classes, logs to {@link #log} and merges its output. */
    ProcessBuilder program(String name, String mainClass, List<String> arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        OPEN_PACKAGES.forEach(open -> command.add("--add-opens=java.base/" + open + "=ALL-UNNAMED"));
        command.addAll(List.of(
                "-Xmx1g",
                "-XX:+UseSerialGC",
                "-Dfile.encoding=UTF-8",
                "-Djava.io.tmpdir=" + folder.resolve("tmp"),
                "-Dlog.file=" + log(name),
                "-Dlog4j.configurationFile="
                        + folder.resolve("log4j2.properties").toUri(),
                "-cp",
                lib + File.separator + "*",
                mainClass));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("FLINK_CONF_DIR", folder.toString());
        builder.environment().put("FLINK_LIB_DIR", lib.toString());
        builder.environment().put("FLINK_PLUGINS_DIR", folder.resolve("plugins").toString());
        return builder;
    }
}
