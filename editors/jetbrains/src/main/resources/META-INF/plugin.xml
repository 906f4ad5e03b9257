<idea-plugin>
  <id>heaplight</id>
  <name>Heaplight</name>
  <vendor>Heaplight</vendor>
  <description><![CDATA[
    <p>A memory profiler that lives in the editor. Click <b>Run with Memory Profiler</b> beside a test, and see a flame
    graph of what that test allocated, with the costs on your lines. It needs Linux and the <code>heaplight</code>
    program.</p>
    <p><b>This version was written with no IDE at hand: it was not run in one, nor built with Gradle.</b> Its connection to the daemon
    and its panel are tested without an IDE, against the real daemon and in Chromium. The code that calls the IDE was
    checked by reading the platform's source, and in part by compiling it against build 183.</p>
    <p>To build and try it from Heaplight's source: <code>./dev build</code>, then
    <code>gradle -p editors/jetbrains runIde</code>.</p>
  ]]></description>

  <depends>com.intellij.modules.platform</depends>
  <depends optional="true" config-file="heaplight-jcef.xml">com.intellij.modules.jcef</depends>

  <extensions defaultExtensionNs="com.intellij">
    <projectService serviceImplementation="heaplight.ide.Profiler"/>
    <postStartupActivity implementation="heaplight.ide.Startup"/>
    <toolWindow id="Heaplight" anchor="bottom" icon="/icons/toolWindow.svg" factoryClass="heaplight.ide.Tabs$Factory"/>
    <notificationGroup id="Heaplight" displayType="BALLOON"/>
    <applicationConfigurable id="heaplight" parentId="tools" displayName="Heaplight"
                             instance="heaplight.ide.SettingsPage"/>
  </extensions>

  <actions>
    <group id="Heaplight.Tools" text="Heaplight" popup="true">
      <action id="Heaplight.Run" class="heaplight.ide.Command$Run" text="Run with Memory Profiler"
              icon="/icons/profile.svg"/>
      <action id="Heaplight.PickTest" class="heaplight.ide.Command$PickTest"
              text="Pick a Test from the Framework's List…"/>
      <action id="Heaplight.ProfileAll" class="heaplight.ide.Command$ProfileAll" text="Profile Memory of All Tests Here">
        <add-to-group group-id="ProjectViewPopupMenu" anchor="last"/>
      </action>
      <action id="Heaplight.RunAgain" class="heaplight.ide.Command$RunAgain" text="Profile Memory Again"
              icon="AllIcons.Actions.Restart"/>
      <action id="Heaplight.Stop" class="heaplight.ide.Command$Stop" text="Stop the Run"
              icon="AllIcons.Actions.Suspend"/>
      <action id="Heaplight.StopWatching" class="heaplight.ide.Command$StopWatching" text="Stop All Re-runs on Save"/>
      <separator/>
      <action id="Heaplight.ShowInFlameGraph" class="heaplight.ide.Command$ShowInFlameGraph"
              text="Show in Flame Graph"/>
      <action id="Heaplight.ClearMarks" class="heaplight.ide.Command$ClearMarks" text="Clear Costs and Problems"/>
      <separator/>
      <action id="Heaplight.OpenProfile" class="heaplight.ide.Command$OpenProfile" text="Open a Profile…"
              icon="AllIcons.Actions.MenuOpen"/>
      <action id="Heaplight.OpenUrl" class="heaplight.ide.Command$OpenUrl" text="Open a Profile from a URL…"/>
      <action id="Heaplight.Monitor" class="heaplight.ide.Command$Monitor" text="Watch a Running Service…"/>
      <action id="Heaplight.Attach" class="heaplight.ide.Command$Attach"
              text="Attach to a Running Dart or Flutter App…"/>
      <separator/>
      <action id="Heaplight.OpenInBrowser" class="heaplight.ide.Command$OpenInBrowser"
              text="Open the Panel in a Browser" icon="AllIcons.General.Web"/>
      <action id="Heaplight.Restart" class="heaplight.ide.Command$Restart" text="Restart the Daemon"/>
      <add-to-group group-id="ToolsMenu" anchor="last"/>
    </group>
    <group id="Heaplight.Editor" text="Heaplight" popup="true">
      <reference ref="Heaplight.Run"/>
      <reference ref="Heaplight.PickTest"/>
      <reference ref="Heaplight.ProfileAll"/>
      <reference ref="Heaplight.ShowInFlameGraph"/>
      <reference ref="Heaplight.ClearMarks"/>
      <add-to-group group-id="EditorPopupMenu" anchor="last"/>
    </group>
  </actions>
</idea-plugin>
