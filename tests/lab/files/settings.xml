<settings>
  <mirrors>
    <!-- Pulsar's POMs name other repositories; everything that the lab runs is in central. -->
    <mirror>
      <id>only-central</id>
      <mirrorOf>*,!central</mirrorOf>
      <url>file:///nonexistent</url>
    </mirror>
  </mirrors>
</settings>
