package io.flinkdelta.e2e;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A Flink installation put together from Maven artifacts, since Maven Central has no distribution.
 * It starts Flink's programs by their class names, as the scripts in a distribution's bin do.
 *
 * @param folder where the configuration, logs and temporary files go
 */
record FlinkHome(Installation installation, Path folder) {
    /** The packages that a distribution's config.yaml opens. */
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

    private static final String QUICK_COMPILER = "-XX:TieredStopAtLevel=1";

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
        Files.createDirectories(folder.resolve("lib"));
        Files.createDirectories(folder.resolve("plugins"));
        for (Path jar : installation.lib()) {
            Files.createSymbolicLink(folder.resolve("lib").resolve(jar.getFileName()), jar.toAbsolutePath());
        }
        for (Path jar : installation.plugins()) {
            Path own = Files.createDirectory(folder.resolve("plugins").resolve(jar.getFileName() + ".d"));
            Files.createSymbolicLink(own.resolve(jar.getFileName()), jar.toAbsolutePath());
        }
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
        if (!name.equals("taskmanager")
                || ManagementFactory.getRuntimeMXBean().getInputArguments().contains(QUICK_COMPILER)) {
            // Without the optimising compiler a process starts sooner. Only a TaskManager runs long, and in a test not
            // even that.
            command.add(QUICK_COMPILER);
        }
        command.addAll(List.of(
                "-Xmx1g",
                "-XX:+UseSerialGC",
                // Otherwise loading Flink's classes sets off several full collections.
                "-XX:MetaspaceSize=256m",
                "-Dfile.encoding=UTF-8",
                "-Djava.io.tmpdir=" + folder.resolve("tmp"),
                "-Dlog.file=" + log(name),
                "-Dlog4j.configurationFile="
                        + folder.resolve("log4j2.properties").toUri(),
                "-cp",
                folder.resolve("lib") + File.separator + "*",
                mainClass));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("FLINK_CONF_DIR", folder.toString());
        builder.environment().put("FLINK_LIB_DIR", folder.resolve("lib").toString());
        builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        builder.environment().put("FLINK_PLUGINS_DIR", folder.resolve("plugins").toString());
        return builder;
    }
}
