plugins {
    java
    id("org.jetbrains.intellij.platform") version "2.18.1"
}

version = "0.1.0"

val built = layout.projectDirectory.dir("../../build/jetbrains")

layout.buildDirectory = built.dir("gradle")

repositories {
    mavenCentral()
    intellijPlatform { defaultRepositories() }
}

// The oldest platform that the plugin supports. It brings Gson, the only library.
dependencies { intellijPlatform { intellijIdea("2025.3") } }

java { toolchain { languageVersion = JavaLanguageVersion.of(21) } }

sourceSets.main { resources.srcDir(built.dir("resources")) }

tasks.compileJava { options.encoding = "UTF-8" }

tasks.processResources {
    val page = built.file("resources/panel/index.html").asFile
    doFirst { check(page.exists()) { "$page is missing. Run ./dev build at the top of the repository." } }
}

intellijPlatform {
    buildSearchableOptions = false
    instrumentCode = false
    pluginConfiguration { ideaVersion { sinceBuild = "253" } }
    pluginVerification { ides { recommended() } }
}
