{% macro coordinates(text) %}
{% set parts = text.split(":") %}
<groupId>{{ parts[0] }}</groupId><artifactId>{{ parts[1] }}</artifactId>
{% if parts[2:] %}<version>{{ parts[2] }}</version>{% endif %}
{% endmacro %}
<project>
  <modelVersion>4.0.0</modelVersion>
  {{ coordinates("denylog:lab:0") }}
  <dependencyManagement><dependencies>
{% for pin in pins %}
    <dependency>{{ coordinates(pin) }}</dependency>
{% endfor %}
{% for bom in boms %}
    <dependency>{{ coordinates(bom) }}<type>pom</type><scope>import</scope></dependency>
{% endfor %}
  </dependencies></dependencyManagement>
  <dependencies>
{% for artifact in artifacts %}
    <dependency>
      {{ coordinates(artifact) }}
      <exclusions>
{% for exclusion in exclusions %}
        <exclusion>{{ coordinates(exclusion) }}</exclusion>
{% endfor %}
      </exclusions>
    </dependency>
{% endfor %}
  </dependencies>
</project>
