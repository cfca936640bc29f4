"""Closed forms for spheres, rods, slabs and dipoles, with exp(-iwt)."""

import numpy as np


def bessel(orders, x):
    """J_n(x), from its integral over a turn, on which the trapezoidal rule converges geometrically."""
    angle = np.linspace(0, 2 * np.pi, 256, endpoint=False)
    return np.exp(1j * (x * np.sin(angle) - np.outer(orders, angle))).mean(axis=1).real


def hankel(count, x):
    """H_n(x) of the first kind, for n below the count. Y_0 and Y_1 are Neumann's series, and the rest recur."""
    j = bessel(np.arange(82), x)
    k = np.arange(1, 41)
    log = np.log(x / 2) + np.euler_gamma
    signs = (-1.0) ** k / k
    y = [log * j[0] - 2 * signs @ j[2 * k], log * j[1] - j[0] / x + signs @ (j[2 * k - 1] - j[2 * k + 1])]
    while len(y) < count:
        y.append(2 * (len(y) - 1) / x * y[-1] - y[-2])
    return j[:count] + 2j / np.pi * np.array(y)


def log_slopes(count, z, offset):
    """The logarithmic derivative of J_n(z) for offset 0, or of z j_n(z) for offset 1, by downward recurrence."""
    slopes = np.zeros(count + 60, complex)
    for n in range(len(slopes) - 1, 0, -1):
        slopes[n - 1] = (n - 1 + offset) / z - 1 / (slopes[n] + n / z)
    return slopes[:count]


def rod_field(ka, index, polarization, degrees):
    """The far field along the axis of a rod, over sqrt(2 / (pi k r)) exp(i k r - i pi / 4), and the width times k."""
    count = int(ka + 4 * ka ** (1 / 3) + 3)
    n = np.arange(count)
    h = hankel(count + 1, ka)
    inside = log_slopes(count, index * ka, 0) * (index if polarization == "ez" else 1 / index)
    mismatch = n / ka * h[:-1] - h[1:] - inside * h[:-1]
    terms, twice = -mismatch.real / mismatch, np.where(n, 2, 1)
    return np.cos(np.outer(np.radians(degrees), n)) @ (twice * terms), 4 * twice @ abs(terms) ** 2


def mie_terms(ka, index):
    """The orders, and a_n and b_n. An index of None stands for a perfect conductor."""
    count = int(ka + 4 * ka ** (1 / 3) + 3)
    xi = [np.exp(1j * ka), -1j * np.exp(1j * ka)]
    for n in range(count):
        xi.append((2 * n + 1) / ka * xi[-1] - xi[-2])
    n, now, before = np.arange(1, count + 1), np.array(xi[2:]), np.array(xi[1:-1])

    def term(slope):
        return ((slope + n / ka) * now.real - before.real) / ((slope + n / ka) * now - before)

    if index is None:
        return n, term(0), now.real / now
    slopes = log_slopes(count + 1, index * ka, 1)[1:]
    return n, term(slopes / index), term(slopes * index)


def sphere_sections(k, radius, index):
    """Scattering, absorption and backscatter."""
    n, a, b = mie_terms(k * radius, index)
    scattering = 2 * np.pi / k**2 * (2 * n + 1) @ (abs(a) ** 2 + abs(b) ** 2)
    extinction = 2 * np.pi / k**2 * (2 * n + 1) @ (a + b).real
    return scattering, extinction - scattering, np.pi / k**2 * abs((2 * n + 1) * (-1.0) ** n @ (a - b)) ** 2


def sphere_far_field(k, radius, index, theta, phi):
    """E along theta and phi, times r exp(-ikr), for a wave along z with E along x. The angles are in degrees."""
    orders, a, b = mie_terms(k * radius, index)
    cosine = np.cos(np.radians(theta))
    before, now, along_theta, along_phi = 0, np.ones_like(cosine), 0, 0
    for n in orders:
        tau, weight = n * cosine * now - (n + 1) * before, (2 * n + 1) / (n * (n + 1))
        along_theta += weight * (a[n - 1] * tau + b[n - 1] * now)
        along_phi += weight * (a[n - 1] * now + b[n - 1] * tau)
        before, now = now, ((2 * n + 1) * cosine * now - (n + 1) * before) / n
    return 1j / k * np.cos(np.radians(phi)) * along_theta, -1j / k * np.sin(np.radians(phi)) * along_phi


def slab_shares(k, thickness, epsilon, exit_index=1):
    """Reflectance, transmittance and absorptance."""
    index = np.sqrt(epsilon + 0j)
    front, back = (1 - index) / (1 + index), (index - exit_index) / (index + exit_index)
    crossing = np.exp(1j * k * index * thickness)
    echoes = 1 + front * back * crossing**2
    reflected = abs((front + back * crossing**2) / echoes) ** 2
    transmitted = exit_index * abs((1 + front) * (1 + back) * crossing / echoes) ** 2
    return reflected, transmitted, 1 - reflected - transmitted


def dipole_fields(k, direction, points):
    """E / Z and H of a unit current moment at the origin."""
    r = np.linalg.norm(points, axis=1, keepdims=True)
    out = points / r
    along = out @ direction
    wave = 1j * k * np.exp(1j * k * r) / (4 * np.pi * r)
    near = 1 / (k * r) ** 2 - 1j / (k * r)
    e = direction - out * along[:, None] + (3 * out * along[:, None] - direction) * near
    return wave * e, wave * (1 + 1j / (k * r)) * np.cross(out, direction)
