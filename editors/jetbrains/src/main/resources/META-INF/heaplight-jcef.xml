<!-- An optional dependency must name a file. This one only lets the plugin see JCEF's classes, from 2026.2 on. -->
<idea-plugin/>
